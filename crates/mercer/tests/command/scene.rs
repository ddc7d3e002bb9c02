use crate::sandbox::Sandbox;

/// 16 × 16, white on one side of a column and black on the other.
const MAPS: [&[u8]; 2] = [include_bytes!("files/left.png"), include_bytes!("files/right.png")];
const QUICK: &str = "--width 4 --epochs 60 --learning-rate 0.02";

/// Each image is its own map.
pub(crate) fn sandbox() -> Sandbox {
    let pair = |sandbox: Sandbox, (name, map)| {
        sandbox
            .with(&format!("set/images/{name}.png"), map)
            .with(&format!("set/labels/{name}.png"), map)
    };
    ["a", "far/a"].into_iter().zip(MAPS).fold(Sandbox::new(""), pair)
}

#[test]
fn a_folder_trains_a_model_whose_maps_score_as_it_said() {
    let sandbox = sandbox().with("set/images/lone.png", MAPS[0]).with("set/labels/notes.txt", "");
    let trained = sandbox.run(&format!(
        "scene train set --steps 2 --names 0=dark,255=light --test set --json {QUICK}"
    ));
    let trained =
        trained.exits(0, "skipped 1 unpaired file").exits(0, "skipped 1 stray file").json();
    assert_eq!(trained["design"], "recurrent");
    assert_eq!(trained["training_pictures"], 2);
    assert_eq!(trained["place_baseline"]["accuracy"], 0.5);
    assert!(trained["iou"]["light"].as_f64() > Some(0.8), "{trained}");
    assert_eq!(sandbox.json("scene evaluate set.mercer set")["iou"], trained["iou"]);

    // Into the folder of the true maps, and then among the images, twice.
    sandbox.ok("scene predict set.mercer set/images -o set/labels");
    assert!(sandbox.read("set/labels/far/a.png") == MAPS[1]);
    assert!(sandbox.path("set/labels/far/a.png.overlay.png").exists());
    for _ in 0..2 {
        let printed = sandbox.json("scene predict set.mercer set/images -o set/images");
        assert_eq!(printed["pictures"], 3);
    }
}

#[test]
fn misuse_is_refused_before_training() {
    let sandbox = sandbox();
    sandbox.run("scene train set --design recurrent --scales 2").exits(2, "--scales is for");
    sandbox.run("scene train set --scales 9").exits(2, "from 1 to 8");
    let outcome = sandbox.run("scene train set --void 7");
    outcome.exits(2, "no label map has the label 7; they have 0, 255");
    sandbox.run("scene train set --void 255").exits(1, "labels besides the void");
    sandbox.run("scene train set -o set/labels/a.png").exits(1, "one of the inputs");
    sandbox.run("scene train set/images").exits(1, "no image has a label map");
}

#[test]
fn a_fit_that_is_cut_short_is_saved_and_says_so() {
    let sandbox = sandbox();
    sandbox.run("scene train set --width 2 --iteration-limit 2").exits(3, "did not finish");
    sandbox.run("scene evaluate set.mercer set").exits(0, "did not finish (iteration limit)");
    sandbox.run("caption predict set.mercer set").exits(1, "open it with `mercer scene predict`");
}
