use crate::sandbox::{Sandbox, assert_near};

const WORKSHOP: &str = include_str!("../../../../samples/workshop.qps");

#[test]
fn the_solution_is_given_by_name_in_the_file_s_own_sense() {
    // Only wood binds: 60 − c = 2y, 150 − 4t = 8y and 2c + 8t = 240, so y = 9.
    let sandbox = Sandbox::new(WORKSHOP);
    let result = sandbox.json("qp data");
    assert_eq!(result["status"], "optimal");
    assert_near(&result["objective"], 3402.5, 1e-8);
    assert_near(&result["variables"]["chairs"]["value"], 42.0, 1e-9);
    assert_near(&result["variables"]["tables"]["value"], 19.5, 1e-9);
    assert_near(&result["rows"]["wood"]["multiplier"], 9.0, 1e-9);
    assert_near(&result["rows"]["hours"]["value"], 223.5, 1e-9);
    for zero in ["primal_residual", "dual_residual", "duality_gap"] {
        assert_near(&result[zero], 0.0, 1e-8);
    }
    let table = sandbox.pipe(WORKSHOP, "qp -").exits(0, "").stdout;
    assert!(table.lines().any(|line| line.split_whitespace().eq(["wood", "240", "9"])), "{table}");
}

#[test]
fn a_saddle_of_a_nearly_convex_objective_is_not_called_optimal() {
    let saddle = "NAME\nROWS\n N cost\nCOLUMNS\n x cost 0\n y cost 0\nBOUNDS\n FR B x\n FR B y\n\
        QUADOBJ\n x x 1\n y x 1.00004\n y y 1\nENDATA\n";
    let result = Sandbox::new(saddle).run("qp data --json").exits(0, "short of convex").json();
    assert!(result["status"] == "stationary" && result["duality_gap"].is_null(), "{result}");
}

#[test]
fn names_stay_text_in_a_written_table() {
    let sandbox = Sandbox::new(WORKSHOP.replace("chairs", "=1+1").replace("wood", "a,\"b"));
    assert!(sandbox.ok("qp data -o table").contains("optimal"));
    let table = sandbox.text("table");
    assert!(table.starts_with("kind,name,value,multiplier\nobjective,optimal,3402."), "{table}");
    assert!(table.contains("\nvariable,'=1+1,4"), "{table}");
    assert!(table.contains("\nrow,\"a,\"\"b\",2"), "{table}");
    assert_eq!(sandbox.ok("qp data -o -"), table);
    sandbox.run("qp data -o data").exits(1, "one of the inputs");
}

#[test]
fn a_problem_with_no_optimum_exits_with_3_and_its_proof() {
    let infeasible =
        Sandbox::new(WORKSHOP.replace("UP orders    tables          30", "LO orders tables 31"));
    let result = infeasible.run("qp data --json").exits(3, "no point is feasible").json();
    assert_eq!((&result["status"], result["objective"].is_null()), (&"infeasible".into(), true));
    assert!(result["rows"]["wood"]["proof"].as_f64() > Some(0.0));

    let unbounded = Sandbox::new("ROWS\n N cost\nCOLUMNS\n x cost -2\nENDATA\n");
    let result = unbounded.run("qp data --json").exits(3, "without end").json();
    assert_near(&result["variables"]["x"]["proof"], 0.5, 1e-12);

    let crossed = Sandbox::new(WORKSHOP.replace("QUADOBJ", " LO orders tables 31\nQUADOBJ"));
    crossed.run("qp data").exits(3, "\"tables\" cannot be at least 31 and at most 30");
}

#[test]
fn a_line_that_solvers_read_differently_gets_a_warning() {
    let text = "ROWS\n N cost\nCOLUMNS\n x cost -2\nBOUNDS\n UP b x -1\nENDATA\n";
    let warning = "data, line 6: \"x\" has a negative upper bound";
    let result = Sandbox::new(text).run("qp data --json").exits(0, warning).json();
    assert_near(&result["objective"], 2.0, 1e-8);
}

#[test]
fn a_limit_exits_with_3_and_says_so() {
    let stopped = Sandbox::new(WORKSHOP).run("qp data --iteration-limit 1 --json");
    assert_eq!(stopped.exits(3, "stopped short").json()["status"], "iteration_limit");
}

#[test]
fn what_is_not_a_convex_qp_is_refused_and_leaves_the_output_alone() {
    for (from, to, message) in [
        ("-4.0", "4.0", "data: the objective is maximised but is not concave"),
        (" UP", " UI", "data, line 18: integer variables are not supported"),
    ] {
        let sandbox = Sandbox::new(WORKSHOP.replace(from, to)).with("table", "earlier");
        sandbox.run("qp data -o table").exits(1, message);
        assert_eq!(sandbox.read("table"), b"earlier");
    }
}
