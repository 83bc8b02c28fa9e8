"""Uses the sample reports in a browser, as a reader would."""

import os
import subprocess
from xml.etree import ElementTree

import chromium
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

AWKWARD = (
    '</script><img src=x onerror="window.ran=1">\'&{{name}} ]]> ``` | \\x1b[31m\\xff 名前 שלום'
)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    subprocess.run([os.environ["WRITE_SAMPLE_REPORTS"], folder], check=True)
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium.start() as driver:
        yield driver


class Reader:
    def __init__(self, browser, reports):
        self.browser = browser
        self.reports = reports

    def open(self, report, fragment=""):
        self.browser.get("about:blank")
        self.browser.get((self.reports / report / "index.html").as_uri() + fragment)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def follow(self, text):
        self.browser.find_element(By.PARTIAL_LINK_TEXT, text).click()

    def choose(self, name, text):
        Select(self.one(f"[name={name}]")).select_by_visible_text(text)

    def rows(self):
        return [cell.text.split("\n")[0] for cell in self.all(".item > th") if cell.is_displayed()]

    def wait_for(self, condition):
        WebDriverWait(self.browser, 30).until(lambda _: condition())


@pytest.fixture
def reader(browser, reports):
    yield Reader(browser, reports)
    assert browser.get_log("browser") == []


def test_a_cause_shows_its_line_and_each_layers_error_with_the_culprit_marked(reader):
    reader.open("located")
    reader.one("#matrix .item a[href]").click()
    assert "`aten.gelu.default` in `mlp.act` at model.py:41" in reader.one(".cause").text
    assert reader.one(".cause pre").text == "return self.act(x) if a<b else x"
    assert [cell.text for cell in reader.all(".layers th")] == [
        "mlp.up",
        "mlp.act ← first wrong",
        "mlp.down",
    ]
    before, culprit, after = [bar.size["width"] for bar in reader.all(".layers .plot span")]
    assert 0 < before < after < culprit


def test_a_scoreboard_is_filtered_and_each_view_has_a_link(reader):
    reader.open("scoreboard")
    assert reader.rows() == ["abs", "gelu", "abs"]
    assert reader.all("#matrix .item td[title]")[0].get_attribute("title") == AWKWARD
    reader.one("[name=differences]").click()
    assert reader.rows() == ["gelu", "abs"]
    reader.choose("topic", "int8")
    assert [cell.text for cell in reader.all(".shown .chip")] == ["refused", "refused"]
    reader.open("scoreboard", "#" + reader.browser.current_url.partition("#")[2])
    assert (reader.rows(), reader.one("#count").text) == (["abs"], "1 of 3")
    reader.open("scoreboard", "#show=disagree")
    assert reader.rows() == ["gelu"]
    reader.open("scoreboard")
    reader.follow("1 wrong")
    reader.wait_for(lambda: reader.rows() == ["gelu"])
    assert [cell.is_displayed() for cell in reader.all("#matrix thead th")] == [True, False, True]
    reader.one(".shown a.chip").click()
    assert reader.browser.title.startswith("gelu-float32")
    assert "torch.compile" in reader.one(".program").text


def test_each_filter_narrows_the_matrix(reader):
    reader.open("run")
    assert reader.rows() == ["mended", "doubled", "plain", "shared"]
    reader.one("[name=differences]").click()
    assert reader.rows() == ["mended", "doubled", "shared"]
    reader.choose("topic", "views")
    assert reader.rows() == ["doubled", "shared"]
    reader.choose("target", "torch:aot_eager 2.8.0")
    assert reader.rows() == ["shared"]
    assert [cell.is_displayed() for cell in reader.all("#matrix thead th")] == [True, True, False]
    assert reader.one("#count").text == "1 of 4"


def test_every_view_has_an_address(reader):
    reader.open("run")
    reader.choose("show", "Targets disagree")
    ActionChains(reader.browser).click(reader.one("h1")).send_keys("/2.5").perform()
    assert reader.browser.current_url.endswith("#q=2.5&show=disagree")
    reader.open("run", "#q=2.5&show=disagree")
    assert reader.rows() == ["doubled"]


def test_a_known_failure_leads_to_what_it_absorbed(reader):
    reader.open("run")
    reader.one("section:last-child .numeric a").click()
    reader.wait_for(lambda: reader.rows() == ["shared"])


def test_a_long_matrix_is_shown_in_parts_and_searched_whole(reader):
    reader.open("long")
    assert len(reader.all(".shown")) == 400
    reader.one("#more").click()
    assert len(reader.all(".shown")) == 1000
    reader.open("long", "#q=case-999")
    assert len(reader.all(".shown")) == 1


def test_a_finding_opens_from_the_keyboard_and_marks_its_statement(reader):
    reader.open("run", "#q=doubled")
    reader.one(".shown a").send_keys(Keys.ENTER)
    reader.wait_for(lambda: reader.browser.title.startswith("doubled"))
    assert reader.one("h1").text == "out[0, 1] is 2.5, and should be 2.0."
    assert reader.one(".marked").text == "out = double(x)"
    assert [cell.text for cell in reader.all(".elements [class^=heat]")] == ["2.5", "nan", "-inf"]


@pytest.mark.parametrize(
    ("button", "start"),
    [("script", "import torch\n\n@torch"), ("draft", "# The result"), ("replay", "lockstep run")],
)
def test_copy_buttons_fill_the_clipboard(reader, button, start):
    reader.browser.execute_cdp_cmd(
        "Browser.grantPermissions",
        {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]},
    )
    reader.open("campaign")
    reader.follow("The result shares")
    reader.one(f"[data-copy={button}]").click()
    reader.wait_for(lambda: reader.one("#copied").text == "Copied.")
    assert reader.browser.execute_script("return navigator.clipboard.readText()").startswith(start)


def test_a_campaign_filters_its_findings_and_draws_shared_storage(reader):
    reader.open("campaign")
    assert len(reader.all(".chart")) == 2
    assert len(reader.all(".pairs .shade0")) == 1
    reader.choose("show", "silent")
    assert reader.rows() == ["The result shares storage with the input"]
    reader.follow("The result shares")
    assert len(reader.all(".drawing.baseline .storage")) == 2
    assert len(reader.all(".drawing.target .storage")) == 1


def test_a_comparison_links_to_the_regression(reader):
    reader.open("comparison")
    assert reader.one("h1").text == "1 regression, 1 fix"
    reader.follow("silent: value")
    assert reader.browser.title.startswith("doubled")


def test_awkward_text_stays_text(reader):
    def assert_inert():
        assert reader.all("img, body script, [href*=javascript]") == []
        assert reader.browser.execute_script("return window.ran") is None

    reader.open("awkward")
    assert reader.rows() == ["../../" + AWKWARD]
    assert_inert()
    reader.one(".item a").click()
    assert reader.one("h1").text == reader.one(".marked").text == AWKWARD
    assert_inert()


def test_awkward_text_survives_an_xml_parser(reports):
    names = [
        case.get("name") for case in ElementTree.parse(reports / "awkward.xml").iter("testcase")
    ]
    assert names == [AWKWARD, "../../" + AWKWARD]


@pytest.mark.parametrize("report", ["run", "campaign", "comparison"])
def test_pages_fit_a_phone(reader, report):
    fits = "return document.documentElement.scrollWidth <= 390"
    reader.browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride",
        {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False},
    )
    try:
        reader.open(report)
        assert reader.browser.execute_script(fits)
        reader.one("[href^=pages]").click()
        assert reader.browser.execute_script(fits)
    finally:
        reader.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
