// Filters, copy buttons and scrolling. Without this script a report still shows everything.
"use strict";

const ROWS_AT_ONCE = 400; // laying out more makes a large report slow to open

// The style sheet hides rows from here on, so the browser never lays all of them out.
document.documentElement.classList.add("scripted");

/** Keeps the filter form, the address and the rows of the table in step. */
class Filter {
  constructor(form, table) {
    this.form = form;
    this.table = table;
    this.fields = [...form.elements].filter((field) => field.name);
    this.rows = [...table.querySelectorAll("tr.item")];
    this.texts = new Map();
    this.limit = ROWS_AT_ONCE;
    this.more = document.getElementById("more");

    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => this.readForm());
    form.addEventListener("change", () => this.readForm());
    this.more.addEventListener("click", () => {
      this.limit *= 3;
      this.apply();
    });
    window.addEventListener("hashchange", () => {
      this.readAddress();
      document.getElementById("browser").scrollIntoView();
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === form.elements.q) return;
      event.preventDefault();
      form.elements.q.focus();
    });
    this.readAddress();
    if (location.hash) document.getElementById("browser").scrollIntoView();
  }

  readAddress() {
    const query = new URLSearchParams(location.hash.slice(1));
    for (const field of this.fields) {
      if (field.type === "checkbox") {
        field.checked = query.has(field.name);
      } else {
        field.value = query.get(field.name) ?? "";
      }
    }
    this.apply();
  }

  readForm() {
    const query = new URLSearchParams([...new FormData(this.form)].filter(([, value]) => value));
    history.replaceState(null, "", `#${query}`);
    this.apply();
  }

  textOf(row) {
    if (!this.texts.has(row)) {
      this.texts.set(row, `${row.textContent} ${row.dataset.tags}`.toLowerCase());
    }
    return this.texts.get(row);
  }

  matches(row, { words, topic, marks, column }) {
    if (topic && row.parentElement.dataset.topic !== topic) return false;
    if (!words.every((word) => this.textOf(row).includes(word))) return false;
    if (marks.length === 0) return true;
    const cells = column ? [row.cells[column]] : [...row.cells];
    return cells.some((cell) => {
      const held = `${row.dataset.marks} ${cell.dataset.marks}`.split(" ");
      return marks.every((mark) => held.includes(mark));
    });
  }

  apply() {
    const { q, topic, show, target, differences } = Object.fromEntries(new FormData(this.form));
    const choice = {
      words: q.toLowerCase().split(/\s+/).filter(Boolean),
      topic,
      marks: [show, differences && "differs"].filter(Boolean),
      column: Number(target),
    };
    const matching = this.rows.filter((row) => this.matches(row, choice));
    const shown = new Set(matching.slice(0, this.limit));
    for (const row of this.rows) row.classList.toggle("shown", shown.has(row));
    for (const body of this.table.tBodies) body.hidden = !body.querySelector(".shown");
    for (const row of [...this.table.querySelectorAll("tr:not(.item)"), ...shown]) {
      for (const [i, cell] of [...row.cells].entries()) {
        cell.hidden = choice.column > 0 && i > 0 && i !== choice.column;
      }
    }
    this.table.classList.toggle("one-target", choice.column > 0);
    this.more.hidden = shown.size === matching.length;
    document.getElementById("count").value = `${matching.length} of ${this.rows.length}`;
  }
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  const status = document.getElementById("copied");
  try {
    await navigator.clipboard.writeText(source.textContent);
    status.value = "Copied.";
  } catch {
    // Pages served over plain HTTP have no clipboard.
    source.closest("details").open = true;
    source.scrollIntoView();
    getSelection().selectAllChildren(source);
    status.value = "Selected: press Ctrl+C to copy.";
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("filters");
  if (form) new Filter(form, document.getElementById("matrix"));

  for (const button of document.querySelectorAll("[data-copy]")) {
    button.addEventListener("click", () => copy(button));
  }
  const pointer = document.querySelector(".pointer");
  if (pointer) {
    const program = pointer.parentElement;
    program.scrollTop = pointer.offsetTop + 2 * pointer.offsetHeight - program.clientHeight;
  }
  for (const trace of document.querySelectorAll(".trace")) trace.scrollTop = trace.scrollHeight;
});
