/**
 * Make `parent` hold `children`, keeping the nodes that are there wherever they fit. Focus, hover
 * and scroll then survive a repaint, and the browser lays out only what differs.
 * The children must carry no listeners: clicks are read from `data-command`, on their container.
 * @param {Element} parent
 * @param {(Node | false | null | undefined)[]} children
 */
export function patch(parent, children) {
  const wanted = children.filter((child) => child instanceof Node);
  const present = [...parent.childNodes];
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) {
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      patch(old, [...node.childNodes]);
    } else old.replaceWith(node);
  });
  for (const extra of present.slice(wanted.length)) extra.remove();
}
