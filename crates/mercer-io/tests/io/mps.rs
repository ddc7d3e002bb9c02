//! MPS and QPS.

use mercer_io::Program;

const SAMPLE: &str = include_str!("files/workshop.qps");
const INFINITY: f64 = f64::INFINITY;

fn read(text: impl AsRef<[u8]>) -> Program {
    mercer_io::read_program_from(text.as_ref(), "data").unwrap()
}

fn error(text: impl AsRef<[u8]>) -> String {
    mercer_io::read_program_from(text.as_ref(), "data").unwrap_err().to_string()
}

fn dense(matrix: &mercer_linalg::Matrix) -> Vec<Vec<f64>> {
    let view = matrix.view();
    (0..view.rows()).map(|i| (0..view.cols()).map(|j| view.row(i).get(j)).collect()).collect()
}

/// Rows e, l and g, columns x and y, and then `rest`.
fn with(rest: &str) -> String {
    format!("ROWS\n E e\n N cost\n L l\n G g\nCOLUMNS\n x e 1 g 3\n y l 2\n{rest}\nENDATA\n")
}

#[test]
fn a_maximisation_is_read_as_its_negative() {
    let program = read(SAMPLE);
    assert!(program.is_maximised);
    assert_eq!((program.linear, program.constant), (vec![-60.0, -150.0], 400.0));
    assert_eq!(dense(&program.quadratic), [[1.0, 0.0], [0.0, 4.0]]);
    assert_eq!(dense(&program.matrix), [[2.0, 8.0], [3.0, 5.0]]);
    assert_eq!(
        [program.rows.names, program.columns.names],
        [["wood", "hours"], ["chairs", "tables"]]
    );
    assert_eq!([program.rows.lower, program.rows.upper], [[-INFINITY; 2], [240.0, 300.0]]);
    assert_eq!([program.columns.lower, program.columns.upper], [[0.0; 2], [INFINITY, 30.0]]);
}

#[test]
fn other_ways_to_type_or_save_a_file_give_the_same_program() {
    let words = |line: &str, gap| line.split_whitespace().collect::<Vec<_>>().join(gap) + "\n";
    let utf16 = format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        SAMPLE.replace('\n', "\r\n\r\n"),
        SAMPLE.to_lowercase(),
        SAMPLE.lines().map(|line| words(line, "\t")).collect(),
        SAMPLE.lines().map(|line| format!("  {line}\n")).collect(),
        SAMPLE.replace("OBJSENSE\n    MAX", "OBJSENSE MAXIMIZE"),
        SAMPLE.replace("limits", "").replace("orders", ""),
        SAMPLE.replace("150.0", "+1.5D+02").replace("  3.0", "3 $ a note on the chairs"),
        SAMPLE.replace("QUADOBJ", "ENDATA\nNAME WORKSHOP\nQMATRIX"),
        SAMPLE.replace("QUADOBJ", "QSECTION profit"),
        format!("\u{feff}Plan for March\n{}", SAMPLE.trim_end()),
    ];
    let latin1 = [b"* \xe9t\xe9\n", SAMPLE.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(read(&bytes), read(SAMPLE), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn fixed_form_may_have_spaces_in_names() {
    let mut expected = read(SAMPLE);
    (expected.rows.names[1], expected.columns.names[0]) = ("h rs1".into(), "ch 1.5".into());
    assert_eq!(read(SAMPLE.replace("hours", "h rs1").replace("chairs", "ch 1.5")), expected);
}

#[test]
fn a_range_follows_its_row_s_sense() {
    for (range, equation) in [(2.0, [5.0, 7.0]), (-2.0, [3.0, 5.0])] {
        let ranges = format!("RANGES\n r e {range} l {range}\n r g {range}");
        let rows = read(with(&format!("RHS\n b e 5 l 5\n b g 5\n{ranges}"))).rows;
        assert_eq!([rows.lower, rows.upper], [[equation[0], 3.0, 5.0], [equation[1], 5.0, 7.0]]);
    }
}

#[test]
fn each_kind_of_bound_is_read() {
    for (lines, bounds) in [
        ("", (0.0, INFINITY)),
        ("LO b x -1", (-1.0, INFINITY)),
        ("UP b x 0", (0.0, 0.0)),
        ("UP b x -1", (-INFINITY, -1.0)),
        ("UP b x -1\n LO b x -2", (-2.0, -1.0)),
        ("FX b x 2", (2.0, 2.0)),
        ("FR b x", (-INFINITY, INFINITY)),
        ("UP b x 2\n MI b x", (-INFINITY, 2.0)),
        ("UP b x 2\n PL b x 0", (0.0, INFINITY)),
        ("LO x -Infinity\n UP x inf", (-INFINITY, INFINITY)),
    ] {
        let columns = read(with(&format!("BOUNDS\n {lines}"))).columns;
        assert_eq!((columns.lower[0], columns.upper[0]), bounds, "{lines}");
    }
}

#[test]
fn the_objective_is_the_first_free_row_unless_one_is_named() {
    let text = "ROWS\n N a\n N b\nCOLUMNS\n x a 1 b 2\nENDATA";
    assert_eq!(read(text).linear, [1.0]);
    let program = read(format!("OBJNAME\n b\n{text}"));
    assert_eq!((program.linear, program.rows.upper), (vec![2.0], vec![INFINITY]));
}

#[test]
fn a_triangle_and_a_whole_matrix_give_the_same_p() {
    for section in
        ["QUADOBJ\n x y 1", "QUADOBJ\n y x 1", "QUADOBJ\n x y 1\n y x 1", "QMATRIX\n x y 1\n y x 1"]
    {
        let program = read(with(&format!("{section}\n x x 2\n y y 3")));
        assert_eq!(dense(&program.quadratic), [[2.0, 0.0], [1.0, 3.0]], "{section}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (rest, message) in [
        (" y h 1", "line 9: the row \"h\" is not in ROWS"),
        (" y e", "line 9: expected a column, then a row and a value"),
        (" y e 1,5", "line 9: \"1,5\" has a comma"),
        (" y e nan", "line 9: \"nan\" is not a number"),
        (" y e 1e999", "line 9: \"1e999\" is not a finite number"),
        (" x e 2", "line 9: the entry for \"e\" and \"x\" is given twice"),
        (" m 'MARKER' 'INTORG'", "line 9: integer variables are not supported"),
        ("BOUNDS\n BV b x", "line 10: integer variables are not supported"),
        ("BOUNDS\n SC b x 2", "line 10: semi-continuous variables are not supported"),
        ("BOUNDS\n UP b z 1", "line 10: the column \"z\" is not in COLUMNS"),
        ("BONDS", "line 9: \"BONDS\" is not the name of a section"),
        ("RHS\n a e 1\n b l 1", "line 11: \"b\" is a second set after \"a\""),
        ("RHS\n a e 1 e 2", "line 10: the value for \"e\" is given twice"),
        ("QCMATRIX l\n x x 1", "line 9: quadratic constraints are not supported"),
        ("QMATRIX\n x y 1", "line 10: the entry for \"x\" and \"y\" has no mirror image"),
        (
            "QMATRIX\n x y 1\n y x 2",
            "line 11: the entry for \"y\" and \"x\" differs from its mirror",
        ),
        ("OBJSENSE\n UP", "line 10: expected MIN or MAX"),
        ("ENDATA\n x e 1", "line 10: expected nothing after ENDATA"),
    ] {
        let found = error(with(rest));
        assert!(found.starts_with(&format!("data, {message}")), "{found}");
    }
    assert_eq!(error("1 1:0.5\n"), "data: this is not MPS or QPS: it has no ROWS section");
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for length in 0..SAMPLE.trim_end().len() {
        assert!(error(&SAMPLE[..length]).starts_with("data"));
    }
}
