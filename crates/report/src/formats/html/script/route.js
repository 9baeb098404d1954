// What the picture shows is kept in the URL's fragment, so that Back and bookmarks work. These are
// the only addresses that the report links to.

/** @param {string} directory Empty, or ends in a slash. */
export function sectionHref(directory) {
  return `#${new URLSearchParams({ section: directory })}`;
}

/** @param {string} path */
export function pageHref(path) {
  return `#${new URLSearchParams({ page: path })}`;
}

export function currentRoute() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * The part of a long list that the route asks for, and the addresses of the parts beside it.
 * @template Item
 * @param {Item[]} items
 * @param {string} name The list's name in the route.
 * @param {number} size
 */
export function routedBatch(items, name, size) {
  const asked = Number.parseInt(currentRoute().get(name) ?? "", 10);
  const start = asked > 0 && asked < items.length ? asked : 0;
  const end = Math.min(start + size, items.length);
  /** @param {number} first */
  const hrefFrom = (first) => {
    const route = currentRoute();
    route.set(name, String(first));
    return `#${route}`;
  };
  return {
    items: items.slice(start, end),
    start,
    total: items.length,
    previous: start > 0 ? hrefFrom(Math.max(start - size, 0)) : null,
    next: end < items.length ? hrefFrom(end) : null,
  };
}

/** @typedef {ReturnType<typeof routedBatch<unknown>>} Batch */
