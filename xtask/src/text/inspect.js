// Opens the one page in PAGES, uses it, and prints what is wrong.
// A page is { html, title, text, position }, and the last is what the command found for that property.

function pearson(xs, ys) {
  const centred = (all) => all.map((value) => value - all.reduce((a, b) => a + b) / all.length);
  const dot = (as, bs) => as.reduce((sum, a, place) => sum + a * bs[place], 0);
  const [x, y] = [centred(xs), centred(ys)];
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

// Of the colours on the second half of the text with the position in the line. Blue is positive.
function correlation(doc) {
  const spans = [...doc.querySelector("pre").children];
  const values = spans.map((span) => {
    const colour = doc.defaultView.getComputedStyle(span).backgroundColor;
    const [red, , blue, alpha = 1] = colour.match(/[\d.]+/g).map(Number);
    return Math.sign(blue - red) * alpha;
  });
  let column = 0;
  const positions = spans.map((span) => (column = span.textContent === "\n" ? 0 : column + 1));
  const half = Math.ceil(spans.length / 2);
  return pearson(values.slice(half), positions.slice(half));
}

function* faults(page, frame) {
  const doc = frame.contentDocument;
  if (!doc.title.endsWith(page.title)) yield `its title is ${doc.title}`;
  if (doc.querySelector("pre").textContent !== page.text) yield "its text has changed";
  if (doc.scripts.length !== 1 || doc.querySelector("img, [onerror], [onload], pre > * > *")) yield "markup got in";
  if (doc.defaultView.performance.getEntriesByType("resource").length) yield "it loads something";

  const isAsPrinted = () => Math.abs(correlation(doc) - page.position.correlation) < 0.01;
  const type = (name, value) => {
    doc.getElementById(name).value = value;
    doc.getElementById(name).dispatchEvent(new Event("input"));
  };
  const buttons = doc.querySelectorAll("section:last-child button");
  buttons[0].click();
  if (!isAsPrinted()) yield `the best cell's colours correlate at ${correlation(doc)}`;
  const colours = () => doc.querySelector("pre").innerHTML;
  const best = colours();
  buttons[1].click();
  if (colours() === best) yield "the next cell has the same colours";
  type("layer", page.position.layer);
  type("unit", page.position.unit);
  if (colours() !== best) yield "typing a cell's number does not show it";
  type("unit", 9999);
  if (colours() !== best) yield "a cell that is not there has colours";

  for (const width of [1200, 380]) {
    frame.width = width;
    frame.getBoundingClientRect();
    if (doc.documentElement.scrollWidth > width) yield `it is wider than ${width}`;
  }
}

const frame = Object.assign(document.createElement("iframe"), { srcdoc: PAGES[0].html });
frame.onload = () => {
  document.title = `VERDICT ${[...faults(PAGES[0], frame)].join("; ") || "sound"}`;
};
document.documentElement.append(frame);
