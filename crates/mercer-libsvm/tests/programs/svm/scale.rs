use crate::sandbox::Sandbox;

const DATA: &str = "1 1:2 3:0 4:-0\n2.5 2:1 4:1\n-1 1:5 3:0 7:2\n";

#[test]
fn skipped_features_count_as_zero_and_constant_ones_are_dropped() {
    let sandbox = Sandbox::new(DATA);
    let outcome = sandbox.run("svm-scale -y 0 1 -s range data").exits(0, "original #nonzeros 8\n");
    assert_eq!(
        outcome.stdout,
        "0.5714285714285714 1:-0.2 2:-1 4:-1 7:-1 \n1 1:-1 2:1 4:1 7:-1 \n0 1:1 2:-1 4:-1 7:1 \n"
    );
    assert_eq!(sandbox.read("range"), "y\n0 1\n-1 2.5\nx\n-1 1\n1 0 5\n2 0 1\n4 0 1\n7 0 2\n");
    assert_eq!(sandbox.ok("svm-scale -r range data"), outcome.stdout);
}

#[test]
fn a_saved_range_overrides_the_flags_and_drops_features_that_it_never_saw() {
    let sandbox =
        Sandbox::new("1 1:10 5:1\n2 2:0.25 5:2\n").with("range", "x\n0 1\n1 0 5\n2 0 1\n");
    let outcome = sandbox.run("svm-scale -l -9 -r range data").exits(0, "feature index 5 appeared");
    assert_eq!(outcome.stdout, "1 1:2 \n2 2:0.25 \n");
}

#[test]
fn a_huge_index_costs_no_memory() {
    let sandbox = Sandbox::new("1 2000000000:4\n2 3:1 2000000000:1\n");
    assert_eq!(sandbox.ok("svm-scale data"), "1 3:-1 2000000000:1 \n2 3:1 2000000000:-1 \n");
}

#[test]
fn a_damaged_range_file_is_refused_with_its_line() {
    for (range, message) in
        [("", "range, line 1"), (DATA, "range, line 1"), ("x\n0 1\n1 0 5\n2 0", "range, line 4")]
    {
        let outcome = Sandbox::new(DATA).with("range", range).run("svm-scale -r range data");
        assert_eq!(outcome.exits(1, message).stdout, "");
    }
}
