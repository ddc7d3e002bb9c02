//! A page that colours the start of the text by any cell, and loads nothing.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Analysis, CellScore, Ranking, visit_cells};
use crate::{Design, Error, LanguageModel};

/// The page holds a byte for each cell at each character that it shows, and no more than this.
const MOST_VALUES: usize = 3 << 20;
const MOST_CHARACTERS: usize = 6000;
/// Cells that are listed for each property.
const LISTED: usize = 5;
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

impl Analysis<'_> {
    /// The HTML of a page under 5 MB, with the rankings and up to 6,000 characters of the text.
    pub fn page(&self, title: &str) -> Result<String, Error> {
        let Design { kind, layers, units, .. } = self.model.design;
        let most = MOST_CHARACTERS.min(MOST_VALUES / (layers * units));
        let shown = &self.text[..self.text.len().min(most)];
        let values = BASE64_STANDARD.encode(self.shades(shown)?);
        let leaders = self.rankings.iter().filter_map(|ranking| ranking.cells.first());
        let best = leaders.max_by(|a, b| a.first_half.abs().total_cmp(&b.first_half.abs()));
        let (layer, unit) = best.map_or((0, 0), |cell| (cell.layer, cell.unit));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (title) }
                    p {
                        (kind) ", " (layers) " × " (units) " cells, on " (self.text.len())
                        " characters. Cells are ranked by their correlation r on the first half of"
                        " the text, and r is given on the second. Choose one to colour the text."
                    }
                    nav { @for ranking in &self.rankings { (list(ranking)) } }
                    header {
                        (chooser("layer", layer, layers)) (chooser("unit", unit, units))
                        span.scale { "−1" span {} "+1" }
                    }
                    noscript { p { "The colours need JavaScript." } }
                    // An element each, so that no rule of HTML's parser can shift the colours.
                    pre data-values=(values) {
                        @for &character in shown { span { (visible(character)) } }
                    }
                    p { "The first " (shown.len()) " characters. Point at one to see its value." }
                    script { (PreEscaped(include_str!("page.js"))) }
                }
            }
        };
        Ok(page.into_string())
    }

    /// As [cell, character], from 0 for −1 to 254 for 1.
    fn shades(&self, shown: &[char]) -> Result<Vec<u8>, Error> {
        let LanguageModel { alphabet, design, network, .. } = self.model;
        let mut shades = vec![0; design.layers * design.units * shown.len()];
        visit_cells(network, *design, &alphabet.encode(shown.iter().copied()), |place, cells| {
            for (shades, value) in shades.chunks_mut(shown.len()).zip(cells) {
                shades[place] = (127.0 * (value + 1.0)).round() as u8;
            }
        })?;
        Ok(shades)
    }
}

fn list(Ranking { property, cells, untrained }: &Ranking) -> Markup {
    let figure = |r: Option<f64>| r.map_or("n/a".into(), |r| format!("{r:.2}").replace('-', "−"));
    html! {
        section {
            h2 { (property) }
            @for CellScore { layer, unit, second_half, .. } in cells.iter().take(LISTED) {
                button data-layer=(layer) data-unit=(unit) {
                    span { "layer " (layer) ", unit " (unit) } span { (figure(*second_half)) }
                }
            }
            @match (cells.is_empty(), untrained) {
                (true, _) => p { "It does not vary in the first half of this text." },
                (_, None) => p { "It does not vary in the second half of this text." },
                _ => p { "Untrained, the best is " (figure(*untrained)) "." },
            }
        }
    }
}

fn chooser(name: &str, value: usize, count: usize) -> Markup {
    html! {
        label { (name) input id=(name) type="number" required min="0" max=(count - 1) value=(value); }
    }
}

/// Control characters are shown by their symbols.
fn visible(character: char) -> char {
    match character {
        '\n' | '\t' => character,
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(character),
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
