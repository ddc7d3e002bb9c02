//! A regression's prediction intervals.

use mercer_data::input::require;

use crate::{Error, Pipeline};

impl Pipeline {
    /// For each of its `predictions`, the lower and upper end of an interval. The share `coverage` of
    /// rows like the training rows have their target inside. Only a model that cross-validated itself
    /// has the residuals for that.
    #[doc(alias("conformal", "predict_interval"))]
    pub fn intervals(&self, predictions: &[f64], coverage: f64) -> Result<Vec<[f64; 2]>, Error> {
        require(0.0 < coverage && coverage < 1.0, "coverage", "between 0 and 1", coverage)?;
        let intervals = self.intervals.as_ref().ok_or(Error::NoIntervals)?;
        let around = intervals.covering(coverage).ok_or(Error::FewResiduals(intervals.rows()))?;
        Ok(predictions.iter().copied().map(around).collect())
    }
}
