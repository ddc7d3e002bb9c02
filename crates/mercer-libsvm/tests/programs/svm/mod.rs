mod models;
mod predict;
mod scale;
mod train;

/// The hard margin is w = (½, ½), b = −2.
const TEXTBOOK: &str = "-1 1:1 2:1\n+1 1:3 2:3\n+1 1:4 2:3\n";
const TEXTBOOK_MODEL: &str = "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 2\n\
                              label 1 -1\nnr_sv 1 1\nSV\n0.25 1:3 2:3 \n-0.25 1:1 2:1 \n";

/// Three clusters on a line, whose labels first appear as 7, −2, 4.
fn clusters(rows: usize) -> String {
    let line = |row: usize| {
        let place = 2.0 * (row % 3) as f64 + (row * 37 % 101) as f64 / 101.0;
        format!("{} 1:{place} 2:{}\n", [7, -2, 4][row % 3], (row * 13 % 17) as f64 / 17.0)
    };
    (0..rows).map(line).collect()
}

/// The numbers on each line of a text.
fn numbers(text: &str) -> Vec<Vec<f64>> {
    let of_line = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    text.lines().map(of_line).collect()
}
