// Elements are built here and nowhere else. A string always becomes a text node.

/** Makes an element from "tag.class.class", optional attributes, and children. Nullish and false are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") || (value != null && value !== false)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's children. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== "") element.append(child);
  }
  return element;
}

const icons = {
  alert: "M12 4 2.5 20h19ZM12 10v4M12 17v.1",
  check: "m5 12.5 4.5 4.5L19 7.5",
  cross: "M6 6l12 12M18 6 6 18",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  llm: "m12 3 2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2Z",
  loop: "M4 11V9a3 3 0 0 1 3-3h13m-3-3 3 3-3 3M20 13v2a3 3 0 0 1-3 3H4m3-3-3 3 3 3",
  pin: "M9 3h6v7l3 5H6l3-5ZM12 15v6",
  theme: "M20 14A8.5 8.5 0 1 1 10 4a6.5 6.5 0 0 0 10 10Z",
  tool: "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM4.5 21a7.5 6 0 0 1 15 0",
};

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", icons[name]);
  return svg;
}
