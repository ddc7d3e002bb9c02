//! Duplicates: variables with the same point and linear term, which the objective cannot tell apart.
//!
//! Only their total matters, so they are solved for as one, whose box is the sum of theirs. Tables
//! of categories repeat many rows, and the work goes with the square of what is left.

use super::variables::Variables;
use super::{Problem, Variable};

/// How to undo a merge.
pub(super) struct Duplicates {
    given: Vec<Variable>,
    /// Where each of those went.
    pub(super) merged_into: Vec<u32>,
}

impl Duplicates {
    /// Merges the duplicates in `problem`, if it has any.
    pub(super) fn merge(problem: &mut Problem<'_>) -> Option<Self> {
        let given = &problem.variables;
        // Duplicates share their total out with one sign, which must be in all their boxes. Duplicates that
        // start with opposite signs would lose part of a norm that has to be kept.
        let signs = |variable: &Variable| (variable.lower < 0.0, variable.upper > 0.0);
        let may_merge = |variable: &Variable| {
            (variable.lower..=variable.upper).contains(&0.0)
                && !(problem.keeps_l1_norm && signs(variable) == (true, true))
        };
        if given.is_sorted_by(|a, b| a.point < b.point) || !given.iter().all(may_merge) {
            return None;
        }
        let key = |&index: &u32| {
            let variable = &given[index as usize];
            (variable.point, variable.linear.to_bits(), signs(variable))
        };
        let add = |a: Variable, b: Variable| {
            let (lower, upper) = (a.lower + b.lower, a.upper + b.upper);
            Variable { lower, upper, start: a.start + b.start, ..a }
        };
        let mut order: Vec<u32> = (0..given.len() as u32).collect();
        order.sort_by_key(key);
        let (mut merged, mut merged_into) = (Vec::new(), vec![0; given.len()]);
        for duplicates in order.chunk_by(|a, b| key(a) == key(b)) {
            duplicates.iter().for_each(|&index| merged_into[index as usize] = merged.len() as u32);
            merged.extend(duplicates.iter().map(|&index| given[index as usize]).reduce(add));
        }
        (merged.len() < given.len())
            .then(|| Self { given: std::mem::replace(&mut problem.variables, merged), merged_into })
    }

    /// The given variables, from the merged ones. Each duplicate takes all that it can before the next
    /// takes any, so that few are not 0.
    pub(super) fn split(mut self, merged: Variables) -> Variables {
        let mut places = vec![0; merged.len()];
        (0..).zip(&merged.original).for_each(|(place, &index)| places[index as usize] = place);
        let places: Vec<usize> =
            self.merged_into.iter().map(|&index| places[index as usize]).collect();
        let mut left = merged.beta.clone();
        for (variable, &place) in self.given.iter_mut().zip(&places) {
            let (total, (lower, upper)) = (merged.beta[place], merged.bounds[place]);
            // A full box is full for every duplicate, however the sum of their bounds was rounded.
            let is_full = total != 0.0 && (total == lower || total == upper);
            let share = if is_full { total * f64::INFINITY } else { left[place] };
            variable.start = share.clamp(variable.lower, variable.upper);
            left[place] -= variable.start;
        }
        let mut variables = Variables::new(&self.given, merged.l1_weight, merged.keeps_l1_norm);
        let spread = |column: &[f64]| places.iter().map(|&place| column[place]).collect();
        (variables.gradient, variables.unit_error) =
            (spread(&merged.gradient), spread(&merged.unit_error));
        variables.iterations = merged.iterations;
        variables.snap_to_bounds();
        variables
    }
}
