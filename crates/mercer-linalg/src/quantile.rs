//! Weighted quantiles in linear time, by quickselect.

/// The values t with no more than some mass of weight below t, and no less at or below it. They
/// minimise a sum of weighted hinges, as an SVM's intercept does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantile {
    /// The least of them, or −∞ for a mass of 0.
    pub low: f64,
    /// The greatest, or ∞ for a mass that takes all the weight.
    pub high: f64,
}

impl Quantile {
    /// Of `points`, each a value and a weight above 0, which it reorders. A sum of weights within
    /// rounding of `mass` counts as equal to it.
    pub fn weighted(mut points: &mut [(f64, f64)], mut mass: f64) -> Self {
        let (mut low, mut high, rounding) = (f64::NEG_INFINITY, f64::INFINITY, 1e-12 * mass);
        while !points.is_empty() {
            let (below, &mut (value, weight), above) =
                points.select_nth_unstable_by(points.len() / 2, |a, b| a.0.total_cmp(&b.0));
            let lighter: f64 = below.iter().map(|point| point.1).sum();
            if mass <= lighter + rounding {
                (points, high) = (below, value);
            } else if mass >= lighter + weight - rounding {
                (points, low, mass) = (above, value, mass - lighter - weight);
            } else {
                return Self { low: value, high: value };
            }
        }
        Self { low, high }
    }

    /// The middle of its finite ends, or 0 if it has none.
    pub fn middle(self) -> f64 {
        let ends = [self.low, self.high].into_iter().filter(|end| end.is_finite());
        ends.reduce(f64::midpoint).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_a_point_or_the_interval_between_two() {
        let of = |mass| Quantile::weighted(&mut [(7.0, 3.0), (1.0, 2.0), (3.0, 1.0)], mass);
        let middles = [0.0, 0.5, 2.0, 2.5, 3.0, 6.0, 9.0].map(|mass| of(mass).middle());
        assert_eq!(middles, [1.0, 1.0, 2.0, 3.0, 5.0, 7.0, 7.0]);
        assert_eq!([of(3.0).low, of(3.0).high, of(6.0).high], [3.0, 7.0, f64::INFINITY]);
    }
}
