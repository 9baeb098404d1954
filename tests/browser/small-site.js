// A site with a missing file, a missing anchor, a fault in a style sheet and a warning.

export const SMALL_SITE = {
  "index.html": `<link rel="stylesheet" href="site.css">
<a href="guide/intro.html">Guide</a> <a href="api/">API</a>
<a href="gone.html">Gone</a>`,
  "site.css": `body { background: url(paper.png) }`,
  "api/index.html": `<h2 id="open">open</h2> <a href="../">Home</a>`,
  "guide/intro.html": `<a href="setup.html">Next</a> <a href="setup.html#twice">Twice</a>
<a href="../api/#opne">open</a>
<a href="../gone.html">Gone</a>`,
  "guide/setup.html": `<p id="twice"><p id="twice"> <a href="intro.html">Back</a>`,
};
