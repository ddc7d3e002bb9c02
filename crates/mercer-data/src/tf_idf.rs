//! Weighs a document's terms by (1 + ln count) · idf, and brings it to unit length, where
//! idf = 1 + ln((1 + documents) / (1 + documents with the term)).
//!
//! Salton and Buckley, "Term-weighting approaches in automatic text retrieval" (1988).

crate::checked_serde! {
    /// The inverse document frequency of each term.
    #[doc(alias = "TfidfTransformer")]
    #[derive(Clone, Debug, PartialEq)]
    pub struct TfIdf {
        idf: Vec<f32>,
    }
}

impl TfIdf {
    /// Each of `documents` lists its distinct terms, which are numbers below `terms`. A term that is
    /// in none gets the weight 0.
    pub fn fit(terms: usize, documents: impl Iterator<Item: IntoIterator<Item = u32>>) -> Self {
        let (mut frequencies, mut count) = (vec![0; terms], 0);
        for document in documents {
            let known = document.into_iter().filter(|&term| (term as usize) < terms);
            known.for_each(|term| frequencies[term as usize] += 1);
            count += 1;
        }
        Self::of(&frequencies, count)
    }

    /// The same, from how many of so many `documents` have each term.
    pub fn of(frequencies: &[usize], documents: usize) -> Self {
        let idf = |&frequency: &usize| match frequency {
            0 => 0.0,
            _ => 1.0 + ((1 + documents) as f64 / (1 + frequency) as f64).ln() as f32,
        };
        Self { idf: frequencies.iter().map(idf).collect() }
    }

    /// How many terms there are.
    pub fn terms(&self) -> usize {
        self.idf.len()
    }

    /// Turns one document's (term, count) into (term, weight).
    pub fn apply(&self, document: &mut [(u32, f64)]) {
        for (term, value) in &mut *document {
            let frequency = if *value > 1.0 { 1.0 + value.ln() } else { *value };
            *value = frequency * self.idf.get(*term as usize).map_or(0.0, |&idf| idf.into());
        }
        let length = document.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
        if length > 0.0 {
            document.iter_mut().for_each(|(_, weight)| *weight /= length);
        }
    }

    fn is_consistent(&self) -> bool {
        self.idf.iter().all(|idf| idf.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_follow_the_formula_and_an_unseen_term_has_none() {
        let weights = TfIdf::fit(3, [vec![0, 1], vec![0], vec![0]].into_iter());
        let mut document = [(0, 3.0), (1, 1.0), (2, 5.0)];
        weights.apply(&mut document);
        let (common, rare) = (1.0 + 3f64.ln(), 1.0 + 2f64.ln());
        for ((_, found), expected) in document.into_iter().zip([common, rare, 0.0]) {
            assert!((found - expected / common.hypot(rare)).abs() < 1e-7);
        }
        let mut unseen = [(2, 1.0)];
        weights.apply(&mut unseen);
        assert_eq!(unseen, [(2, 0.0)]);
    }
}
