//! What the labels of a set of maps mean.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::label_map::{PixelValue, SMOOTHED};
use super::labelling::VOID;
use super::{Label, Settings};
use crate::Error;

/// In place of a class, for a label that training never saw.
pub(super) const UNKNOWN: u8 = VOID - 1;

/// The void of Pascal VOC, Cityscapes and most sets since.
const USUAL_VOID: Label = Label::Number(255);

/// How the training maps were saved, and so how predictions are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Coding {
    Grey,
    /// With one palette for all, so a place in it is the label.
    Palette,
    Colour,
}

/// One of the things that a pixel can be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// What it is called.
    pub name: String,
    /// What stands for it in a label map.
    pub label: Label,
    /// The same, but for a place in a palette, whose colour this is.
    pub(super) colour: Label,
}

mercer_data::checked_serde! {
    /// The classes of a model, in the order of their labels, and its void labels.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Classes {
        pub(super) coding: Coding,
        classes: Vec<Class>,
        void: Vec<Class>,
    }
}

impl Classes {
    /// From all the values of the training maps, and those of them that are solid somewhere.
    pub(super) fn new(
        values: &BTreeSet<PixelValue>,
        solid: usize,
        settings: &Settings,
    ) -> Result<Self, Error> {
        if values.len() > 2 * solid + 4 {
            let (all, thin) = (values.len(), values.len() - solid);
            let cause =
                format!("{thin} of the {all} labels are nowhere thicker than a pixel; {SMOOTHED}");
            return Err(Error::Data(cause));
        }
        let coding = coding(values);
        // Palettes sort last, so theirs is the colour that is kept.
        let colours: BTreeMap<_, _> =
            values.iter().map(|&value| (coding.label(value), value.colour)).collect();
        let class = |(label, colour): (Label, _)| Class { name: label.to_string(), label, colour };
        let mut all: Vec<_> = colours.into_iter().map(class).collect();
        let find = |all: &[Class], label: Label| {
            let by_label = all.iter().position(|class| class.label == label);
            by_label.or(all.iter().position(|class| class.colour == label)).ok_or_else(|| {
                let some =
                    Vec::from_iter(all.iter().take(40).map(|it| it.label.to_string())).join(", ");
                Error::Setting(format!("no label map has the label {label}; they have {some}"))
            })
        };

        let mut void = BTreeSet::new();
        for &label in settings.void.as_deref().unwrap_or(default_void(&all, coding)) {
            if label != USUAL_VOID || find(&all, label).is_ok() {
                void.insert(all[find(&all, label)?].label);
            }
        }
        for (label, name) in &settings.names {
            // A list of names may well cover classes that these few maps lack.
            if let Ok(place) = find(&all, *label) {
                all[place].name.clone_from(name);
            }
        }
        let (void, classes) = all.into_iter().partition(|class| void.contains(&class.label));
        Self { coding, classes, void }.checked()
    }

    fn is_consistent(&self) -> bool {
        self.clone().checked().is_ok()
    }

    fn checked(self) -> Result<Self, Error> {
        let names: BTreeSet<_> = self.classes.iter().map(|class| &class.name).collect();
        match self.classes.len() {
            count if names.len() < count => {
                Err(Error::Setting("two classes have the same name".into()))
            }
            count if (2..=UNKNOWN.into()).contains(&count) => Ok(self),
            count => Err(Error::Data(format!(
                "the label maps must have from 2 to {UNKNOWN} labels besides the void, and have {count}"
            ))),
        }
    }

    /// Every class. A [`Labelling`](super::Labelling) holds places in this list.
    pub fn all(&self) -> &[Class] {
        &self.classes
    }

    /// The labels that are left out of the loss and the scores.
    pub fn void(&self) -> impl Iterator<Item = Label> {
        self.void.iter().map(|class| class.label)
    }

    /// A value's class. Another map may have the same colours in another order, or be of another kind.
    pub(super) fn of(&self, value: PixelValue) -> u8 {
        let label =
            if self.coding == Coding::Colour { value.colour } else { Coding::Palette.label(value) };
        let likeness = |class: &Class| {
            let (by_label, by_colour) = (class.label == label, class.colour == value.colour);
            if value.index.is_some() { [by_colour, by_label] } else { [by_label, by_colour] }
        };
        let known = self.classes.iter().zip(0..).chain(self.void.iter().map(|class| (class, VOID)));
        match known.map(|(class, place)| (likeness(class), place)).max() {
            Some(([true, _] | [_, true], place)) => place,
            _ if label == USUAL_VOID => VOID,
            _ => UNKNOWN,
        }
    }
}

impl Coding {
    fn label(self, value: PixelValue) -> Label {
        let index = value.index.filter(|_| self == Self::Palette);
        index.map_or(value.colour, |index| Label::Number(index.into()))
    }
}

/// Where each file has a palette of its own, as an editor or an optimiser leaves it, only the
/// colours mean anything.
fn coding(values: &BTreeSet<PixelValue>) -> Coding {
    let indices: Vec<_> = values.iter().filter_map(|value| value.index).collect();
    let most = if indices.is_empty() { u16::MAX } else { 255 };
    let is_numbered = |value: &PixelValue| {
        value.index.is_some() || matches!(value.colour, Label::Number(number) if number <= most)
    };
    match values.iter().all(is_numbered) && indices.is_sorted_by(|one, next| one < next) {
        true if indices.is_empty() => Coding::Grey,
        true => Coding::Palette,
        false => Coding::Colour,
    }
}

/// In a mask of 0 and 255, or of 0, 128 and 255, white is a class.
fn default_void(all: &[Class], coding: Coding) -> &'static [Label] {
    let count_up = |pair: &[Class]| matches!([pair[0].label, pair[1].label], [Label::Number(one), Label::Number(next @ ..255)] if one + 1 == next);
    let is_last = all.last().is_some_and(|class| class.label == USUAL_VOID);
    let is_void = coding != Coding::Colour && is_last && all.windows(2).any(count_up);
    if is_void { &[USUAL_VOID] } else { &[] }
}
