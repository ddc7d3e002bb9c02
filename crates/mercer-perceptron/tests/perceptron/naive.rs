//! The perceptron as a textbook prints it.

pub(crate) struct Naive {
    /// (w, b) after each visit.
    pub(crate) history: Vec<Vec<f64>>,
    /// On each row.
    pub(crate) mistakes: Vec<u64>,
    pub(crate) has_converged: bool,
}

impl Naive {
    /// `steps` has each row's y, times any sample weight.
    pub(crate) fn run<const COLS: usize>(x: &[[f64; COLS]], steps: &[f64], passes: u64) -> Self {
        let mut run =
            Self { history: Vec::new(), mistakes: vec![0; x.len()], has_converged: false };
        let mut plane = vec![0.0; COLS + 1];
        for _ in 0..passes {
            run.has_converged = true;
            for (row, (x, y)) in x.iter().zip(steps).enumerate() {
                let x = x.iter().chain(&[1.0]);
                if y * plane.iter().zip(x.clone()).map(|(w, x)| w * x).sum::<f64>() <= 0.0 {
                    plane.iter_mut().zip(x).for_each(|(w, x)| *w += y * x);
                    run.mistakes[row] += 1;
                    run.has_converged = false;
                }
                run.history.push(plane.clone());
            }
            if run.has_converged {
                break;
            }
        }
        run
    }

    /// The last (w, b), or the mean of them all.
    pub(crate) fn plane(&self, is_averaged: bool) -> Vec<f64> {
        let last = self.history.last().unwrap();
        let mean =
            |k: usize| self.history.iter().map(|w| w[k]).sum::<f64>() / self.history.len() as f64;
        match is_averaged && !self.has_converged {
            true => (0..last.len()).map(mean).collect(),
            false => last.clone(),
        }
    }
}
