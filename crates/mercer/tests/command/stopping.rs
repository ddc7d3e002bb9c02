//! Fits that end without meeting their tolerance.

use crate::sandbox::{Sandbox, XOR, digits, lines};
use crate::{image, scene, sound};

#[test]
fn a_fit_that_meets_a_limit_is_saved_and_says_so() {
    let sandbox = Sandbox::new(digits(600));
    for (flag, status) in
        [("--iteration-limit 1", "iteration_limit"), ("--time-limit 0s", "time_limit")]
    {
        let outcome = sandbox.run(&format!("train data -o {status} --task regress --json {flag}"));
        assert_eq!(outcome.exits(3, "limit came before").json()["status"], status);
        let inspected = sandbox.run(&format!("inspect {status} --json"));
        assert_eq!(inspected.exits(0, "did not finish").json()["status"], status);
    }
}

#[test]
fn an_infeasible_fit_goes_beside_the_old_model() {
    let sandbox = Sandbox::new(XOR).trained("");
    let old = sandbox.read("model");
    let outcome = sandbox.run("train data -o model --kernel linear -c inf --json");
    let report = outcome.exits(3, "not separable").json();
    assert_eq!([&report["status"], &report["model_file"]], ["infeasible", "model.partial"]);
    assert_eq!(sandbox.read("model"), old);
    sandbox.ok("inspect model.partial");
}

/// A command that trains, and a folder with its data.
pub(crate) struct Trainer {
    pub(crate) sandbox: fn() -> Sandbox,
    pub(crate) command: String,
    pub(crate) measured: Measured,
}

/// What takes a pass over the data after a command's last step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measured {
    /// This figure, which is null if there was no time.
    Figure(&'static str),
    /// The last of several problems or stages, so that the sums of them all remain.
    Part,
    /// Its figures are by-products of its steps.
    Nothing,
}

/// Classes that overlap.
fn rows(classes: usize) -> Sandbox {
    Sandbox::new(lines(1000, |row| {
        let [x, y, noise] = [7919, 104_729, 389].map(|prime| row * prime % 1009);
        format!("{} 1:{x} 2:{y}", (x + y + noise) * classes / 3027)
    }))
}

fn images() -> Sandbox {
    let caption = |number| format!("{number}.bmp#0\tIt runs {} .", ["across", "down"][number % 2]);
    image::with_weights(image::sandbox()).with("captions", lines(16, caption))
}

/// Every subcommand that trains, with each model and task.
pub(crate) fn trainers() -> Vec<Trainer> {
    use Measured::{Figure, Nothing, Part};
    let (gap, loss) = (Figure("primal_objective"), Figure("validation_loss"));
    let two: fn() -> Sandbox = || rows(2);
    let five: fn() -> Sandbox = || rows(5);
    let pixels: fn() -> Sandbox = || Sandbox::new(digits(600));
    let song: fn() -> Sandbox = || Sandbox::new("row, row, row your boat\n".repeat(400));
    let plays: fn() -> Sandbox = || {
        let rows = lines(400, |row| format!("u{},i{}", row / 8, row * 7 % 31));
        Sandbox::new(format!("user,item\n{rows}"))
    };
    let all = [
        (two, "train data", gap),
        (five, "train data", Nothing),
        (two, "train data --nu 0.6", gap),
        (two, "train data --probability", Part),
        (two, "train data --task regress", gap),
        (two, "train data --task regress --nu 0.5", gap),
        (two, "train data --task one-class", gap),
        (five, "train data --model linear --loss hinge", Part),
        (five, "train data --model linear --loss crammer-singer", Nothing),
        (five, "train data --model linear --loss logistic --penalty l1", Part),
        (five, "train data --model linear --task regress --loss absolute", Part),
        (pixels, "train data --model linear --task one-class --tolerance 1e-9", Part),
        (five, "train data --model nystrom --landmarks 200", Part),
        (two, "train data --model nystrom --landmarks 200 --task regress", Part),
        (two, "train data --model perceptron", Figure("functional_margin")),
        (two, "train data --model perceptron --kernel rbf --passes 9", Figure("radius")),
        (two, "train data --model mlp --hidden 4096 --epochs 1", Figure("loss")),
        (two, "tune data --gamma 1 -c 1", gap),
        (two, "tune data --model linear --loss hinge -c 1", Part),
        (
            images,
            "image train set --architecture lenet5 --epochs 1 --batch-size 2 --validation 0.5",
            loss,
        ),
        (images, "image train set --weights weights", Nothing),
        (
            images,
            "image train set --weights weights --method fine-tune --epochs 1 --batch-size 2 --validation 0.5",
            loss,
        ),
        (
            images,
            "caption train captions --pictures set --weights weights --width 8 --epochs 1 --batch-size 2 --validation 0.5",
            loss,
        ),
        (scene::sandbox, "scene train set --width 2 --epochs 9", Part),
        (song, "text train data --units 8 --epochs 1", loss),
        (plays, "recommend train data --dimensions 4 --epochs 2", Part),
        (
            sound::library,
            "recommend sound train data music --factors 2 --filters 4 --epochs 9",
            Part,
        ),
    ];
    let trainer = |(sandbox, command, measured)| Trainer {
        sandbox,
        command: format!("{command} -o model --threads 1 --json"),
        measured,
    };
    all.map(trainer).into()
}

#[test]
fn a_limit_that_comes_before_anything_is_learnt_replaces_no_model() {
    for Trainer { sandbox, command, .. } in trainers() {
        let sandbox = sandbox().with("model", "old");
        for limit in ["--time-limit 0", "--iteration-limit 0"] {
            let outcome =
                sandbox.run(&format!("{command} {limit}")).exits(3, "had learnt anything");
            assert_eq!(outcome.json()["model_file"], "model.partial", "{command} {limit}");
            assert_eq!(sandbox.read("model"), b"old");
            sandbox.ok("inspect model.partial");
        }
    }
}

#[test]
fn a_fit_that_has_learnt_by_its_limit_replaces_the_model() {
    for flags in
        ["", "--model linear --tolerance 1e-12 --loss hinge", "--model perceptron", "--model mlp"]
    {
        let sandbox = rows(2).with("model", "old");
        sandbox.run(&format!("train data -o model --iteration-limit 20 {flags}")).exits(3, "");
        sandbox.ok("inspect model");
    }
}

#[test]
fn folds_are_not_begun_once_the_time_is_up() {
    rows(2).run("train data --folds 3 --time-limit 0").exits(3, "after 0 of 3 folds");
}
