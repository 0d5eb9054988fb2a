// Elements are only ever built here, and strings become text nodes, so a document's text is never markup.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function notify(message, kind = "error") {
  const notice = document.getElementById("notice");
  Object.assign(notice, { textContent: message ?? "", hidden: !message, className: kind });
}

export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      notify(error.message);
    }
  };
}

export function form(properties, submit, ...children) {
  const onsubmit = async (event) => {
    event.preventDefault();
    notify(null);
    const values = new FormData(event.target);
    if (event.submitter) event.submitter.disabled = true;
    try {
      await submit(values, event.target);
    } finally {
      if (event.submitter) event.submitter.disabled = false;
    }
  };
  return h("form", { ...properties, onsubmit }, children);
}

export function field(label, control) {
  return h("label", {}, h("span", {}, label), control);
}

export function grid(names, rows) {
  const head = h("thead", {}, h("tr", {}, names.map((name) => h("th", { scope: "col" }, name))));
  const body = h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell)))));
  return h("div", { class: "scroll" }, h("table", {}, head, body));
}

export function warnings(messages) {
  return messages.map((message) => h("p", { class: "warning" }, message));
}

export function choose(element, among) {
  for (const other of among.querySelectorAll("[aria-current]")) other.removeAttribute("aria-current");
  element.setAttribute("aria-current", "true");
}
