// Generates .htaccess files: the idioms that sites use, and rules put together at random.

import { ORIGIN } from "./compare.js";
import { NAMES, barePath } from "./site.js";

/** @import { Random } from "./random.js" */

const IS_MISSING = "RewriteCond %{REQUEST_FILENAME} !-f\nRewriteCond %{REQUEST_FILENAME} !-d";

const IDIOMS = [
  "RewriteCond %{REQUEST_FILENAME} !-d\nRewriteCond %{REQUEST_FILENAME}.html -f\nRewriteRule ^(.*)$ $1.html [L]",
  "RewriteCond %{REQUEST_FILENAME} !-f\nRewriteRule ^([^\\.]+)$ $1.html [NC,L]",
  "RewriteCond %{DOCUMENT_ROOT}/$1.html -f\nRewriteRule ^(.+?)/?$ /$1.html [END]",
  "RewriteCond %{THE_REQUEST} \\s/([^?]+)\\.html [NC]\nRewriteRule ^ /%1 [R=301,L]",
  "RewriteCond %{REQUEST_FILENAME} !-d\nRewriteCond %{REQUEST_URI} (.+)/$\nRewriteRule ^ %1 [L,R=301]",
  "RewriteCond %{ENV:REDIRECT_STATUS} ^$\nRewriteRule ^(.*/)?index\\.html$ /$1 [R,L]",
  "RewriteCond %{REQUEST_SCHEME} !https\nRewriteRule ^ https://%{HTTP_HOST}%{REQUEST_URI} [R,L]",
  `${IS_MISSING}\nRewriteRule . /index.html [L]`,
  `${IS_MISSING}\nRewriteRule ^(.*[^/])$ /$1/ [L,R]`,
  "RewriteRule ^(.*)12(.*)$ $1a$2 [N,DPI]",
];

const SETTINGS = [
  "Options +MultiViews",
  "Options -MultiViews -Indexes",
  "DirectoryIndex a.html index.html",
  "DirectoryIndex index.htm /index.html",
  "DirectorySlash Off",
  "FallbackResource /index.html",
  "FallbackResource disabled",
  "AcceptPathInfo On",
  "ErrorDocument 404 /index.html",
  "RewriteOptions Inherit",
  "RewriteOptions InheritBefore",
  "RewriteOptions InheritDown",
  "<Files *.png>\nRequire all denied\n</Files>",
  '<FilesMatch "^(a|b)\\.">\nDeny from all\n</FilesMatch>',
];

/**
 * @param {Random} random
 * @param {string[]} files
 * @param {string} directory The URL path of the directory that holds it.
 */
export function htaccess(random, files, directory) {
  const lines = random.list(0, 2, () => redirect(random, files, directory));
  lines.push(...random.list(0, 2, () => random.pick(SETTINGS)));
  if (random.chance(0.8)) {
    const rules = random.list(1, 5, () =>
      random.chance(0.25) ? random.pick(IDIOMS) : rewrite(random, files),
    );
    if (random.chance(0.9)) rules.unshift(random.pick(["RewriteEngine On", "rewriteengine on"]));
    if (random.chance(0.7))
      rules.unshift(`RewriteBase ${random.pick([directory, directory, "/"])}`);
    const module = random.pick(["mod_rewrite.c", "rewrite_module", "!mod_alias.c"]);
    lines.push(...(random.chance(0.3) ? [`<IfModule ${module}>`, ...rules, "</IfModule>"] : rules));
  }
  return `${lines.join("\n")}\n`.replaceAll("\n", random.pick(["\n", "\r\n"]));
}

/**
 * @param {Random} random
 * @param {string[]} files
 * @param {string} directory
 */
function redirect(random, files, directory) {
  const source = directory + random.pick(NAMES);
  const status = random.pick(["", "301 ", "permanent ", "temp \\\n  "]);
  const target = random.pick([barePath(random), `/${random.pick(files)}`, "https://other.test/a"]);
  return random.pick([
    `Redirect ${status}${source} "${target}"`,
    `Redirect ${status}${source}/ ${barePath(random)}/`,
    `RedirectPermanent ${source}.html '${target}'`,
    `Redirect gone ${source}`,
    `RedirectMatch ${status}^${source}/(.*)$ ${barePath(random)}/$1`,
    `RedirectMatch ${status}"/(\\d+|old)\\.html$" "${target}"`,
    `RedirectMatch 404 (?i)/${random.pick(NAMES)}\\.png$`,
  ]);
}

/**
 * @param {Random} random
 * @param {string[]} files
 */
function rewrite(random, files) {
  const name = () => random.pick(NAMES);
  const conditions = random.list(0, random.pick([0, 0, 1, 2]), () => {
    const condition = random.pick([
      `%{REQUEST_FILENAME} ${random.pick(["-f", "!-f", "-d", "!-d"])}`,
      `%{REQUEST_URI} ${random.pick(["", "!"])}^/(${name()})/`,
      `%{REQUEST_URI} =${barePath(random)}`,
      `$1 !=${name()}`,
      "%{QUERY_STRING} ^id=(\\d+)$",
      `%{HTTP_HOST} ${random.pick(["^site\\.", "^www\\."])}`,
    ]);
    return `RewriteCond ${condition}${random.chance(0.2) ? " [OR]" : ""}`;
  });
  const pattern = random.pick([
    `^${name()}$`,
    `^${name()}/?$`,
    `^/?${name()}/(.*)$`,
    `^/${name()}`,
    `"^(${name()}|${name()})(|/(.*))$"`,
    `(${name()})\\.html$`,
    "^(\\d+)/([a-z]+)",
    `^${name()}/(?!${name()})(.+)$`,
    `^([^/]+)/${name()}/$`,
    `!^[a-o]`,
  ]);
  const target = random.pick([
    "-",
    `"/${random.pick(files)}"`,
    `"${random.pick(files)}"`,
    `${name()}/$1`,
    `/${name()}/$1`,
    `/$1/${name()}.html?q=$2`,
    "/%1.html?",
    `${ORIGIN}${barePath(random)}/`,
    "https://other.test/$1",
    "/index.html#top",
  ]);
  const flags = random.pick([
    ...["", "L", "L", "END", "PT", "C", "S=1", "NC,L", "QSA,L", "F", "G", "R=404"],
    ...["R", "R=301,L", "R=301,L", "R,L,NE", "R,L,QSD", "redirect=permanent,last"],
  ]);
  return [...conditions, `RewriteRule ${pattern} ${target} ${flags && `[${flags}]`}`].join("\n");
}
