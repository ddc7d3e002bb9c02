//! How each column of a table becomes features, as learnt from the training rows.

use std::ops::Range;

use mercer_linalg::threads::par_map;

use crate::basis::Basis;
use crate::numeric::Unit;
use crate::sign::Sign;
use crate::table::unique_names;
use crate::transform::Transform;
use crate::typed::{Layout, Note, Role};
use crate::{Error, NumberEncoding, Quote, Result, Typed, Vocabulary};

/// One of the user's columns, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The column's name.
    pub name: String,
    /// Its features, of which a column that is left out has none.
    pub features: Range<usize>,
    /// The last of those, if it is the missing indicator: 1 where the cell is missing.
    pub indicator: Option<usize>,
    /// What it was taken for.
    pub contents: Contents,
    /// The same in words, with what was done about its missing values and its spellings.
    pub description: String,
}

impl Source {
    /// Its features, without the missing indicator.
    pub fn values(&self) -> Range<usize> {
        self.features.start..self.indicator.unwrap_or(self.features.end)
    }
}

/// What a column's features hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Its value, rank or pieces, and then any missing indicator.
    Numbers,
    /// The days since the start of 1970, then any calendar features, and any missing indicator.
    Dates,
    /// A dummy variable for each category (one-hot), and then any missing indicator.
    Categories,
    /// A count or a TF-IDF weight for each word and character n-gram.
    Text,
    /// It has no features.
    Nothing,
}

mercer_data::checked_serde! {
    /// How each column of a table becomes features: one-hot encoding for categories, terms for
    /// free text, and mean imputation with a missing indicator for numbers.
    #[doc(alias("ColumnTransformer", "OneHotEncoder", "SimpleImputer", "get_dummies"))]
    #[derive(Clone, Debug)]
    pub struct Encoding {
        pub(crate) layout: Layout,
        pub(crate) transforms: Vec<Transform>,
        pub(crate) notes: Vec<Note>,
        pub(crate) quote: Option<Quote>,
        /// Whether it was fitted as an [`EncodingV1`](crate::EncodingV1).
        pub(crate) is_version_1: bool,
    }
}

impl Encoding {
    /// Learns from the rows of `table`. One of weight 2 counts twice, and one of weight 0 not at all.
    /// The features are plain: a number's value, a date's days, and the counts of a text's terms.
    pub fn fit(table: &Typed, weights: Option<&[f64]>) -> Self {
        Self::of(table, weights, None)
    }

    /// The same with derived features: `numbers` as asked, a date's hour, weekday and season beside
    /// its days, and TF-IDF for counts. For these, each row of weight above 0 counts once.
    #[doc(alias = "TfidfVectorizer")]
    pub fn fit_derived(table: &Typed, weights: Option<&[f64]>, numbers: NumberEncoding) -> Self {
        Self::of(table, weights, Some(numbers))
    }

    fn of(table: &Typed, weights: Option<&[f64]>, numbers: Option<NumberEncoding>) -> Self {
        let transforms = par_map(&table.columns, |column| Transform::fit(column, weights, numbers));
        let (layout, notes) = (table.layout.clone(), table.notes.clone());
        Self { layout, transforms, notes, quote: table.quote, is_version_1: false }
    }

    /// For named columns of plain numbers, one feature each, and then any target. Each column comes
    /// with the mean that imputes its missing values.
    pub fn numeric(columns: &[(String, f64)], target: Option<&str>) -> Result<Self> {
        if let Some((name, _)) = columns.iter().find(|(_, mean)| !mean.is_finite()) {
            return Err(Error::MeanNotFinite(name.clone()));
        }
        let header = columns.iter().map(|(name, _)| name.clone()).chain(target.map(Into::into));
        let names = unique_names(header);
        let (unit, target) = (Unit::Number, target.map(|_| columns.len()));
        let numeric = |&(_, mean): &_| Transform::Numeric {
            unit,
            style: None,
            mean,
            missing: 0,
            range: None,
            basis: Basis::PLAIN,
        };
        let mut transforms = Vec::from_iter(columns.iter().map(numeric));
        transforms.resize(names.len(), Transform::Dropped(Role::Target));
        let note = Note { sign: Sign::None, target_unit: None, merges: String::new() };
        let mut notes = vec![note; names.len()];
        target.into_iter().for_each(|at| notes[at].target_unit = Some(unit));
        let layout = Layout { names, has_header: true, target, ..Layout::default() };
        Ok(Self { layout, transforms, notes, quote: None, is_version_1: false })
    }

    /// The position of the category that `cell` spells.
    pub(crate) fn find(&self, known: &Vocabulary, cell: &str) -> Option<usize> {
        if self.is_version_1 { known.find_any(cell) } else { known.find(cell) }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.transforms.iter().map(Transform::width).sum()
    }

    /// Whether any column holds categories.
    pub fn has_categories(&self) -> bool {
        self.transforms.iter().any(|transform| matches!(transform, Transform::OneHot { .. }))
    }

    /// The features that should keep their scale: pieces, calendar features and terms.
    pub fn scaled_features(&self) -> impl Iterator<Item = usize> {
        self.sources().into_iter().zip(&self.transforms).flat_map(|(source, transform)| {
            source.values().skip(match transform {
                Transform::Numeric { basis, .. } => basis.unscaled(),
                Transform::Text(_) => 0,
                _ => usize::MAX,
            })
        })
    }

    /// Writes into a `row` of features the calendar features of each date, from the days it holds.
    pub fn write_calendar(&self, row: &mut [f64]) {
        let mut rest = row;
        for transform in &self.transforms {
            let Some(own) = rest.split_off_mut(..transform.width()) else { return };
            if let Transform::Numeric { unit: Unit::Date, basis, .. } = transform {
                basis.write(own[0], false, |at, feature| own[at] = feature);
            }
        }
    }

    /// The names in the training table's header, if it had one.
    pub fn header(&self) -> Option<&[String]> {
        self.layout.has_header.then_some(&self.layout.names)
    }

    /// The separator of the training file, and what the user said quotes its cells.
    pub fn syntax(&self) -> (Option<char>, Option<Quote>) {
        (self.layout.separator, self.quote)
    }

    /// The name of the column that was predicted.
    pub fn target(&self) -> Option<&str> {
        self.layout.names.get(self.layout.target?).map(String::as_str)
    }

    /// Every column of the training table, in order.
    pub fn sources(&self) -> Vec<Source> {
        let mut end = 0;
        let source = |((name, transform), note): ((&String, &Transform), &Note)| {
            end += transform.width();
            let features = end - transform.width()..end;
            let (contents, mut description) = transform.describe();
            if note.target_unit == Some(Unit::Duration) {
                description += ": durations, as days";
            } else if !note.merges.is_empty() {
                description += &format!("; {}", note.merges);
            }
            let indicator = transform.has_indicator().then(|| end - 1);
            Source { name: name.clone(), features, indicator, contents, description }
        };
        self.layout.names.iter().zip(&self.transforms).zip(&self.notes).map(source).collect()
    }

    /// A name for each feature: `age`, `age is missing`, `city=Oslo`.
    pub fn feature_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, transform) in self.layout.names.iter().zip(&self.transforms) {
            let end = names.len() + transform.width();
            match transform {
                Transform::Numeric { basis, .. } => names.extend(basis.names(name)),
                Transform::Text(terms) => names.extend(terms.names(name)),
                Transform::OneHot { known, .. } => {
                    names.extend(known.names().iter().map(|known| format!("{name}={known}")));
                }
                Transform::Dropped(_) => {}
            }
            names.resize(end, format!("{name} is missing"));
        }
        names
    }

    /// Whether its parts agree, as they do unless it came from a forged file.
    pub fn is_consistent(&self) -> bool {
        let (Layout { names, target, weight, .. }, transforms) = (&self.layout, &self.transforms);
        let is_sound = |transform: &Transform| match transform {
            Transform::Numeric { mean, .. } => mean.is_finite(),
            Transform::OneHot { mode, .. } => *mode < transform.width(),
            Transform::Text(_) | Transform::Dropped(_) => true,
        };
        names.len() == transforms.len()
            && names.len() == self.notes.len()
            && target.iter().chain(weight).all(|&at| at < names.len())
            && transforms.iter().all(is_sound)
    }
}
