//! Has the command colour a text that is full of markup, and Chromium judge it with `inspect.js`.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{cells, train};
use crate::report::inspect;

const TITLE: &str = "&amp; 'onload=alert(1)";
const LINES: [&str; 6] = [
    "</script><script>document.title = \"run\"</script>\n",
    "</pre></span><img src=x onerror=\"document.title = 'run'\">\n",
    "\t<!-- &lt; &#0; ]]> </style> ${x} // 🦀 e\u{301} 語\n",
    "\n",
    "    \u{0}\u{1b}[31m \"quoted words\" and others\n",
    "Averylongwordthatnobrowsercanbreakatanyspaceandsomustbreakanywhereinthemiddle\n",
];

pub(super) fn check() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let (files, page) = ([folder.path().join(TITLE)], folder.path().join("page.html"));
    // HTML drops a line break that opens a `pre`.
    let text = String::from("\n") + &LINES.concat().repeat(4);
    fs::write(&files[0], &text)?;
    let (model, _) = train("text-page", &files, &["--layers", "2", "--units", "12"])?;
    let printed = cells(&model, &files, &page)?;

    let shown = text.replace('\u{0}', "␀").replace('\u{1b}', "␛");
    let (html, position) = (fs::read_to_string(page)?, &printed["properties"]["position"]);
    let pages = json!([{ "html": html, "title": TITLE, "text": shown, "position": position }]);
    let verdict = inspect(folder.path(), pages, include_str!("inspect.js"))?;
    ensure!(verdict == "sound", "{verdict}");
    Ok("markup stays text, and the colours correlate as the command printed".into())
}
