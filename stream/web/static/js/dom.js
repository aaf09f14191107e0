// Build the page from nodes. Nothing here parses markup, so other people's text stays text.

const SVG = "http://www.w3.org/2000/svg";

/** el("a.button.quiet", { href }, "Open"). Children that are null, false or "" are left out. */
export function el(selector, attributes = {}, ...children) {
  return build((tag) => document.createElement(tag), selector, attributes, children);
}

export function svg(selector, attributes = {}, ...children) {
  return build((tag) => document.createElementNS(SVG, tag), selector, attributes, children);
}

function build(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const node = create(tag);
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

function present(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "");
}

/**
 * Give `parent` these elements, keeping each old one that has not changed,
 * so that a live update does not disturb a selection, a click or the keyboard's focus.
 */
export function patch(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const keyOf = (node, index) => node.dataset.key ?? index;
  const old = new Map([...parent.children].map((node, index) => [keyOf(node, index), node]));
  const wanted = present(children).map((node, index) => {
    const previous = old.get(keyOf(node, index));
    return previous?.isEqualNode(node) ? previous : node;
  });
  const kept = new Set(wanted);
  for (const node of [...parent.children]) if (!kept.has(node)) node.remove();
  let next = parent.firstElementChild;
  for (const node of wanted) {
    if (node === next) next = next.nextElementSibling;
    else parent.insertBefore(node, next);
  }
  if (focused) {
    parent.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
}

/** A link to another site, or nothing unless the address is http(s). */
export function outsideLink(address, label) {
  if (!/^https?:\/\//i.test(address ?? "") || !URL.canParse(address)) return null;
  const { href, hostname } = new URL(address);
  return el("a", { href, target: "_blank", rel: "noopener noreferrer" }, `${label} ${hostname}`);
}
