<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="lockstep">
{{#suites}}
  <testsuite name="{{suite}}" tests="{{count}}" failures="{{failures}}" errors="{{errors}}" skipped="{{skipped}}" time="{{time}}">
  {{#tests}}
    <testcase classname="{{suite}}" name="{{name}}" file="{{file}}" time="{{time}}">{{#element}}<{{element}} type="{{type}}" message="{{message}}">{{details}}</{{element}}>{{/element}}</testcase>
  {{/tests}}
  </testsuite>
{{/suites}}
</testsuites>
