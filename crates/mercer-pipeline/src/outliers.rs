//! Which labels mean an outlier, where a one-class model is scored.

use mercer_data::{ClassNames, Labels};

use crate::targets::UNKNOWN_CLASS;
use crate::{Encoder, Error, Targets};

impl Encoder {
    /// Each row's side, and the label that was taken to mean an outlier unless that is -1.
    ///
    /// 1 and -1 mean an inlier and an outlier, as in predictions. Of any other two labels the rarer is the
    /// outlier, and any other lone label an inlier. Among more than two, only 1 and -1 are known.
    pub(crate) fn sides(&self, labels: &Labels) -> Result<(Targets, Option<String>), Error> {
        let (names, classes) = ClassNames::of(labels);
        let find = self.class_finder();
        let mut sides: Vec<_> = names.names().iter().map(|name| find(name)).collect();
        let mut outlier_label = None;
        match names.names() {
            _ if sides.iter().all(Option::is_some) => {}
            [_] => sides = vec![Some(1)],
            [first, second] => {
                let seconds = classes.iter().filter(|&&class| class == 1).count();
                if 2 * seconds == classes.len() {
                    return Err(Error::UnclearOutliers([first.clone(), second.clone()]));
                }
                let is_second_rarer = 2 * seconds < classes.len();
                sides = vec![Some(is_second_rarer.into()), Some((!is_second_rarer).into())];
                outlier_label = Some(if is_second_rarer { second } else { first }.clone());
            }
            _ => {}
        }
        let side = |class: u32| sides[class as usize].unwrap_or(UNKNOWN_CLASS);
        Ok((Targets::Classes(classes.into_iter().map(side).collect()), outlier_label))
    }

    /// The same for training rows, whose labels may be anything. If they do not say, all are inliers.
    pub(crate) fn training_sides(&self, labels: &Labels) -> (Targets, Option<String>) {
        let is_known =
            |targets: &Targets| targets.classes().is_ok_and(|all| !all.contains(&UNKNOWN_CLASS));
        let sides = self.sides(labels).ok().filter(|(targets, _)| is_known(targets));
        sides.unwrap_or_else(|| (vec![true; labels.len()].into(), None))
    }
}
