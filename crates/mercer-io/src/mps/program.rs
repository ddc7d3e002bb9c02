use mercer_linalg::Matrix;

/// Minimise ½xᵀPx + qᵀx + c, with bounds on each row of Ax and on each x.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// Whether the file maximises. P, q and c are then the negatives of the file's.
    pub is_maximised: bool,
    /// P's lower triangle.
    pub quadratic: Matrix,
    /// q.
    pub linear: Vec<f64>,
    /// c.
    pub constant: f64,
    /// A.
    pub matrix: Matrix,
    /// The rows of A.
    pub rows: Bounded,
    /// The variables.
    pub columns: Bounded,
    /// Lines that other solvers read otherwise, or that may be typos. Each starts with its line.
    pub warnings: Vec<String>,
}

#[cfg(feature = "qp")]
impl Program {
    /// The same, checked and ready for the solver.
    pub fn problem(&self) -> Result<mercer_optim::qp::Problem, mercer_optim::qp::Error> {
        mercer_optim::qp::Problem::new(self.linear.len())
            .quadratic(&self.quadratic)?
            .linear(&self.linear)?
            .constant(self.constant)?
            .rows(&self.matrix, &self.rows.lower, &self.rows.upper)?
            .bounds(&self.columns.lower, &self.columns.upper)
    }
}

/// Named quantities with their bounds, which may be infinite.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Bounded {
    pub names: Vec<String>,
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}
