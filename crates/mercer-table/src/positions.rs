//! Finds the training table's columns in a later table: by name, or with no header by position.

use std::collections::{HashMap, HashSet};

use crate::cell::{Style, name_key};
use crate::error::{cut, list};
use crate::numeric::Unit;
use crate::transform::Transform;
use crate::typed::{Layout, Role};
use crate::{Encoding, Error, Origin, Result, Table, Value};

/// For each training column, where `table` has it. It must have those with features.
pub(crate) fn positions(encoding: &Encoding, table: &Table) -> Result<Vec<Option<usize>>> {
    let names = &encoding.layout.names;
    let mut positions = match encoding.layout.has_header && table.has_header {
        true => by_name(names, &table.names),
        false => by_position(encoding, table)?,
    };
    for position in &mut positions {
        position.take_if(|at| table.columns[*at].origin == Origin::Nested);
    }
    let needed = (0..names.len()).filter(|&own| encoding.transforms[own].width() > 0);
    let lacking: Vec<_> =
        needed.clone().filter(|&own| positions[own].is_none()).map(|own| &names[own]).collect();
    if !lacking.is_empty() {
        return Err(missing_columns(&lacking));
    }
    // Other columns can be ignored, but not the rest of a list.
    let lists: HashSet<_> = needed.filter_map(|own| table.list_of(positions[own]?)).collect();
    let taken: HashSet<_> = positions.iter().flatten().collect();
    let mut others = (0..table.names.len()).filter(|at| !taken.contains(at));
    match others.find_map(|at| table.list_of(at).filter(|list| lists.contains(list))) {
        Some(list) => Err(Error::LongerLists(cut(list))),
        None => Ok(positions),
    }
}

/// Another separator is a sign of another program, with other habits.
pub(crate) fn is_alike(layout: &Layout, table: &Table) -> bool {
    table.separator.is_none() || table.separator == layout.separator
}

pub(crate) fn missing_columns(names: &[&String]) -> Error {
    let noun = if names.len() == 1 { "column" } else { "columns" };
    Error::MissingColumns(format!("the {noun} {}", list(names.iter().copied())))
}

/// A name spelled otherwise counts only where no other column, on either side, could be meant.
fn by_name(wanted: &[String], found: &[String]) -> Vec<Option<usize>> {
    let exact: HashMap<_, _> = found.iter().zip(0..).collect();
    let claimed: HashSet<_> = wanted.iter().collect();
    let mut loose = HashMap::<String, (Vec<usize>, usize)>::new();
    for (at, name) in found.iter().enumerate().filter(|(_, name)| !claimed.contains(name)) {
        loose.entry(name_key(name)).or_default().0.push(at);
    }
    for name in wanted.iter().filter(|name| !exact.contains_key(name)) {
        loose.entry(name_key(name)).or_default().1 += 1;
    }
    let find = |name: &String| {
        exact.get(name).copied().or_else(|| match &loose[&name_key(name)] {
            (offers, 1) if offers.len() == 1 => Some(offers[0]),
            _ => None,
        })
    };
    wanted.iter().map(find).collect()
}

fn by_position(encoding: &Encoding, table: &Table) -> Result<Vec<Option<usize>>> {
    // Maps are not counted, nor is an index, unless it was an ordinary column of its file.
    let is_counted = |own: &usize| match encoding.transforms[*own] {
        Transform::Dropped(Role::Index) => *own == 0 || encoding.layout.separator.is_some(),
        Transform::Dropped(Role::Nested) => false,
        _ => true,
    };
    let wanted: Vec<_> = (0..encoding.transforms.len()).filter(is_counted).collect();
    let is_offered = |at: &usize| match table.columns[*at].origin {
        Origin::Element => !encoding.is_version_1,
        origin => matches!(origin, Origin::Plain | Origin::Categorical),
    };
    let offered: Vec<_> = (0..table.columns.len()).filter(is_offered).collect();
    // A separator at the end of each line makes an empty last column, in either file.
    let is_empty =
        |own: &&usize| matches!(encoding.transforms[**own], Transform::Dropped(Role::Empty));
    let expected = wanted.len() - wanted.iter().rev().take_while(is_empty).count();
    let has_commas = |it: &Transform| {
        matches!(it, Transform::Numeric { unit: Unit::Number, style: Some(Style::Second), .. })
    };
    if expected == 2
        && !table.has_header
        && table.separator == Some(',')
        && !is_alike(&encoding.layout, table)
        && encoding.transforms.iter().any(has_commas)
    {
        return Err(Error::UnclearSeparator);
    }
    let is_blank = |at: &&usize| table.columns[**at].values().all(|value| value == Value::Null);
    let found = offered.len() - offered.iter().skip(expected).rev().take_while(is_blank).count();
    let absent = encoding.layout.target.filter(|_| found < expected);
    if found + usize::from(absent.is_some()) != expected {
        return Err(Error::Width { found, expected });
    }
    let mut positions = vec![None; encoding.transforms.len()];
    let wanted = wanted.into_iter().take(expected).filter(|&own| Some(own) != absent);
    wanted.zip(offered).for_each(|(own, at)| positions[own] = Some(at));
    Ok(positions)
}
