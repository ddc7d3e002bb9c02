const text = document.querySelector("pre");
const characters = [...text.children];
const buttons = document.querySelectorAll("button");
const [layer, unit] = document.querySelectorAll("input");
// A byte for each character of each cell, from 0 for −1 to 254 for 1.
const shades = atob(text.dataset.values);

function paint() {
  if (!layer.validity.valid || !unit.validity.valid) return;
  const cell = layer.valueAsNumber * (Number(unit.max) + 1) + unit.valueAsNumber;
  for (const [place, character] of characters.entries()) {
    const value = shades.charCodeAt(cell * characters.length + place) / 127 - 1;
    const colour = value < 0 ? "--negative" : "--positive";
    character.style.background = `rgb(var(${colour}) / ${Math.abs(value)})`;
    character.title = value.toFixed(2);
  }
  for (const button of buttons) {
    const isChosen = button.dataset.layer === layer.value && button.dataset.unit === unit.value;
    button.setAttribute("aria-pressed", isChosen);
  }
}

for (const button of buttons) {
  button.onclick = () => {
    layer.value = button.dataset.layer;
    unit.value = button.dataset.unit;
    paint();
  };
}
layer.oninput = unit.oninput = paint;
paint();
