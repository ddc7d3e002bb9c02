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
    assert_eq!(program.rows.names, ["wood", "hours"]);
    assert_eq!(program.columns.names, ["chairs", "tables"]);
    assert_eq!([program.rows.lower, program.rows.upper], [[-INFINITY; 2], [240.0, 300.0]]);
    assert_eq!([program.columns.lower, program.columns.upper], [[0.0; 2], [INFINITY, 30.0]]);
}

#[test]
fn other_ways_to_type_or_save_a_file_give_the_same_program() {
    let words = |line: &str, gap| line.split_whitespace().collect::<Vec<_>>().join(gap) + "\n";
    let utf16 = format!("\u{feff}{SAMPLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let starred = SAMPLE.replace("profit", "*OBJ*");
    let texts = [
        SAMPLE.replace('\n', "\r\n\r\n"),
        SAMPLE.to_lowercase(),
        SAMPLE.lines().map(|line| words(line, "\t")).collect(),
        SAMPLE.lines().map(|line| format!("  {line}\n")).collect(),
        SAMPLE.replace("OBJSENSE\n    MAX", "OBJSENSE MAXIMIZE"),
        SAMPLE.replace("limits", "").replace("orders", ""),
        SAMPLE.replace("150.0", "+1.5D+02").replace("  3.0", "3 $ a note on the chairs"),
        SAMPLE.lines().map(|line| format!("{line} $ a note\n  * and 1 more\n  *---\n")).collect(),
        SAMPLE.replace("OBJSENSE\n    MAX", "OBJSENSE MAX  * profit"),
        format!("*SENSE:Maximize\n{}", SAMPLE.replace("OBJSENSE\n    MAX", "")),
        format!("*SENSE:Minimize\n{SAMPLE}"),
        SAMPLE.replace("RHS", "RHS limits"),
        starred.replace("limits", "*RHS*").replace("orders", "*BND*"),
        starred.replace("limits", "RHS").replace("ROWS", "OBJNAME *OBJ*\nROWS"),
        SAMPLE.replace("limits", "*"),
        SAMPLE.replace(" L  hours", "LAZYCONS\n L  hours"),
        SAMPLE.replace(" L  hours", "LAZYCONS 2\n L  hours"),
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
fn a_name_may_start_as_a_comment_does_or_be_latin_1() {
    for (row, column) in [("*hours", "*tables"), ("$hours", "$tables"), ("horário", "mesa_nº1")] {
        let mut expected = read(SAMPLE);
        (expected.rows.names[1], expected.columns.names[1]) = (row.into(), column.into());
        let text = SAMPLE.replace("hours", row).replace("tables", column);
        assert_eq!(read(&text), expected);
        assert_eq!(read(Vec::from_iter(text.chars().map(|letter| letter as u8))), expected);
    }
}

#[test]
fn a_misspelt_heading_is_not_taken_for_a_title() {
    for (start, message) in [
        ("NAME plan\nOBJSENCE\n MAX", "line 2: \"OBJSENCE\""),
        ("NAME plan\nOJBNAME cost", "line 2: \"OJBNAME\""),
        ("OBJSENCE\n MAX\nNAME plan", "line 1: \"OBJSENCE\""),
        ("sense max", "line 1: \"sense\""),
        ("MAXIMIZE", "line 1: \"MAXIMIZE\""),
    ] {
        let found = error(format!("{start}\n{}", with("")));
        assert_eq!(found, format!("data, {message} is not the name of a section"));
    }
}

#[test]
fn what_solvers_read_differently_is_read_one_way_with_a_warning() {
    let check = |text: String, plain: String, warning: &str| {
        let mut program = read(&text);
        let warnings = std::mem::take(&mut program.warnings);
        assert!(matches!(&warnings[..], [only] if only.starts_with(warning)), "{warnings:?}");
        assert_eq!(program, read(plain), "{text}");
    };
    let bounds = |lines: &str| with(&format!("BOUNDS\n {lines}"));
    let (text, plain) = ("UP b x -1\n UP b y -2", "UP b x -1\n MI b x\n MI b y\n UP b y -2");
    check(bounds(text), bounds(plain), "line 10 and 1 more: \"x\" has a negative upper bound");
    let (text, plain) = ("FR b x\n UP b x 2", "MI b x\n UP b x 2");
    check(bounds(text), bounds(plain), "line 11: this bound on \"x\" replaces an earlier one");
    let new = "BOUNDS\n LO b z 1\nQUADOBJ\n z z 2";
    check(with(new), with(&format!(" z cost 0\n{new}")), "line 10: \"z\" is not in COLUMNS");
    let cut = |heading: &str| with("").replace(" G g", &format!("{heading} G g"));
    check(cut("USERCUTS\n"), cut(""), "line 5: the cuts are read as constraints");
    check(with("") + "a note\nName of its author", with(""), "line 11: the text after ENDATA");
    check(with("") + &SAMPLE[SAMPLE.find("ROWS").unwrap()..], with(""), "line 11 and");
    let (text, plain) = ("ENDATA\nNAME again\nQMATRIX\n x x 2", "QMATRIX\n x x 2");
    check(with(text), with(plain), "line 11: the quadratic part after ENDATA is read");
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
        ("FR x 0", (-INFINITY, INFINITY)),
        ("FR x $ a note", (-INFINITY, INFINITY)),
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
    for section in ["QUADOBJ\n x y 1", "QUADOBJ\n y x 1", "QMATRIX\n x y 1\n y x 1"] {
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
        ("QUADOBJ\n x z 1", "line 10: the column \"z\" is not in COLUMNS"),
        ("BOUNDS\n UP b x 1\n UP b x 2", "line 11: the bound on \"x\" is given twice"),
        ("RHS\n *RHS* h 1", "line 10: the row \"h\" is not in ROWS"),
        ("RHS\n *RHS* e 1O", "line 10: \"1O\" is not a number"),
        (" y e 1 *h 2", "line 9: the row \"*h\" is not in ROWS"),
        ("ROWS\n N second 5 1 1e-06 0", "line 10: multiple objectives are not supported"),
        ("QUADOBJ\n x y 1\n y x 1", "line 11: the entry for \"y\" and \"x\" is also given as its"),
        ("BONDS", "line 9: \"BONDS\" is not the name of a section"),
        ("RHS\n a e 1\n b l 1", "line 11: \"b\" is a second set after \"a\""),
        ("RHS\n a e 1 e 2", "line 10: the value for \"e\" is given twice"),
        ("QCMATRIX l\n x x 1", "line 9: quadratic constraints are not supported"),
        ("QMATRIX\n x y 1", "line 10: the entry for \"x\" and \"y\" has no mirror image"),
        ("QMATRIX\n x y 1\n y x 2", "line 11: the entry for \"y\" and \"x\" differs from its"),
        ("OBJSENSE\n UP", "line 10: expected MIN or MAX"),
        ("OBJSENSE MAX\nOBJSENSE MIN", "line 10: the sense is given twice"),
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
