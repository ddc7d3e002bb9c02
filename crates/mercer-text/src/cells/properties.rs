//! What a cell might track. Each has a value just after a character is read.

use std::fmt;

/// Columns from one tab stop to the next.
const TAB: usize = 4;

/// A fact about each place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// 1 from an opening `"`, `“` or `«` until its closing mark or a blank line, outside comments.
    /// A `"` after a backslash, or in `'"'`, is no mark.
    Quotes,
    /// 1 from the end of `//` or `# ` until the line break, and from the end of `/*` until that of
    /// `*/`. The opening mark must start a line or follow white space, outside quotes.
    Comments,
    /// The columns of spaces and tabs that start the line, for all of it and its line break. A tab
    /// goes to the next multiple of 4, and a blank line has the depth of the one before.
    Indentation,
    /// The characters since the last line break, which itself has 0.
    Position,
}

impl Property {
    /// In the order of their declaration.
    pub const ALL: [Self; 4] = [Self::Quotes, Self::Comments, Self::Indentation, Self::Position];

    /// Its value at each character of a text.
    pub fn values(self, text: &str) -> Vec<f32> {
        of(&Vec::from_iter(text.chars())).iter().map(|all| all[self as usize]).collect()
    }
}

impl fmt::Display for Property {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["quotes", "comments", "indentation", "position"][*self as usize])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Nothing,
    Quotes { closing: char, is_escaping: bool },
    LineComment,
    BlockComment { opened_at: usize },
}

impl Inside {
    /// Where a reader is after `text[place]`.
    fn after(self, text: &[char], place: usize) -> Self {
        let back = |steps| place.checked_sub(steps).map_or('\n', |place| text[place]);
        let (last, open) = (text[place], |closing| Self::Quotes { closing, is_escaping: false });
        match self {
            Self::Nothing => match (back(2).is_whitespace(), back(1), last) {
                (true, '/', '/') | (true, '#', ' ') => Self::LineComment,
                (true, '/', '*') => Self::BlockComment { opened_at: place },
                (_, '\\', '"') => self,
                (_, '\'', '"') if text.get(place + 1) == Some(&'\'') => self,
                (.., '"') => open('"'),
                (.., '“') => open('”'),
                (.., '«') => open('»'),
                _ => self,
            },
            Self::Quotes { closing, is_escaping } => match last {
                _ if is_escaping => open(closing),
                _ if last == closing => Self::Nothing,
                last => Self::Quotes { closing, is_escaping: last == '\\' },
            },
            Self::LineComment if last == '\n' => Self::Nothing,
            Self::BlockComment { opened_at }
                if (back(1), last) == ('*', '/') && place > opened_at + 1 =>
            {
                Self::Nothing
            }
            _ => self,
        }
    }
}

/// None for a blank line.
fn indentation(line: &[char]) -> Option<usize> {
    let margin = line.iter().take_while(|&&character| matches!(character, ' ' | '\t'));
    let next = |column, &blank| if blank == ' ' { column + 1 } else { (column / TAB + 1) * TAB };
    line.iter().any(|character| !character.is_whitespace()).then(|| margin.fold(0, next))
}

/// Every property at each character, in the order of [`Property::ALL`].
pub(super) fn of(text: &[char]) -> Vec<[f32; 4]> {
    let (mut all, mut inside, mut depth) = (Vec::with_capacity(text.len()), Inside::Nothing, 0);
    for line in text.split_inclusive(|&character| character == '\n') {
        match indentation(line) {
            Some(columns) => depth = columns,
            // Or one stray mark would turn the rest of the text inside out.
            None if matches!(inside, Inside::Quotes { .. }) => inside = Inside::Nothing,
            None => {}
        }
        for (column, &character) in (1..).zip(line) {
            inside = inside.after(text, all.len());
            let is_quoted = matches!(inside, Inside::Quotes { .. });
            let is_comment = !is_quoted && inside != Inside::Nothing;
            let position = if character == '\n' { 0 } else { column };
            all.push([is_quoted.into(), is_comment.into(), depth as f32, position as f32]);
        }
    }
    all
}
