use std::fs;
use std::path::MAIN_SEPARATOR_STR;

use crate::sandbox::{Sandbox, TEXTBOOK, idx};

const LENET: &str = "--architecture lenet5 --epochs 8 --batch-size 4";

/// 16 × 16 levels, of stripes that run across if `number` is even, and else down.
fn stripes(number: usize) -> impl Iterator<Item = u8> {
    (0..256)
        .map(move |at| if ([at / 16, at % 16][number % 2] + number / 2) % 8 < 4 { 250 } else { 5 })
}

/// With the 24-bit BMP's oldest header.
fn bitmap(number: usize) -> Vec<u8> {
    let header = b"BM\x1a\x03\0\0\0\0\0\0\x1a\0\0\0\x0c\0\0\0\x10\0\x10\0\x01\0\x18\0";
    header.iter().copied().chain(stripes(number).flat_map(|level| [level; 3])).collect()
}

/// The same images as the folder `set`, and as the array `data` with its `labels`.
pub(crate) fn sandbox() -> Sandbox {
    let levels: Vec<_> = (0..16).flat_map(stripes).collect();
    let mut sandbox =
        Sandbox::new(idx(&[16, 16, 16], &levels)).with("labels", "across\ndown\n".repeat(8));
    for number in 0..16 {
        let class = format!("set/{}", ["across", "down"][number % 2]);
        sandbox = sandbox.with(&format!("{class}/{number}.bmp"), bitmap(number));
    }
    sandbox
}

/// Adds `weights`: a LeNet of 3 classes, as timm would publish it.
pub(crate) fn with_weights(sandbox: Sandbox) -> Sandbox {
    let architecture: mercer_vision::Architecture = "lenet5".parse().unwrap();
    let input = mercer_vision::Input { side: 16, channels: 3 };
    let network = architecture.build::<f32>(input, 3, &mut mercer_nn::Init::he(0)).unwrap();
    fs::create_dir(sandbox.path("weights")).unwrap();
    mercer_nn::weights::save(&network, sandbox.path("weights/model.safetensors")).unwrap();
    let recipe = r#""input_size": [3, 16, 16], "interpolation": "bilinear", "crop_pct": 1, "mean": [0, 0, 0], "std": [1, 1, 1]"#;
    let config = format!(r#"{{"architecture": "lenet5", "pretrained_cfg": {{{recipe}}}}}"#);
    sandbox.with("weights/config.json", config)
}

#[test]
fn a_folder_trains_a_model_that_names_new_images() {
    let sandbox = sandbox().with("set/down/Thumbs.db", "").with("=new.bmp", bitmap(1));
    let trained = sandbox
        .run(&format!("image train set {LENET} --json"))
        .exits(0, &"skipped 1 stray file: set/down/Thumbs.db".replace('/', MAIN_SEPARATOR_STR))
        .json();
    assert_eq!(trained["method"], "scratch");
    assert_eq!(trained["training_pictures"], 16);
    let printed = sandbox.ok("image predict set.mercer =new.bmp set/across/0.bmp");
    assert_eq!(printed, "./=new.bmp\tdown\nset/across/0.bmp\tacross\n");
    assert_eq!(sandbox.json("image evaluate set.mercer data --labels labels")["accuracy"], 1.0);

    sandbox.ok("image predict set.mercer data --probability -o out.csv");
    let table = sandbox.text("out.csv");
    assert!(table.starts_with("data:1,across,"), "{table}");
    assert!(table.lines().all(|line| line.split(',').count() == 4), "{table}");
    let outcome = sandbox.run("image predict set.mercer set -o set/down/1.bmp");
    outcome.exits(1, "it is one of the inputs");
}

#[test]
fn an_array_trains_at_its_own_size() {
    let trained = sandbox().json(&format!("image train data --labels labels --test set {LENET}"));
    assert_eq!((&trained["size"], &trained["accuracy"]), (&16.into(), &1.0.into()));
}

#[test]
fn weights_classify_embed_and_transfer_to_a_model_that_stands_alone() {
    let sandbox = with_weights(sandbox()).with("names", "a\nb\nc\n");
    let top = &sandbox.json("image classify set --weights weights --names names --top 9")["pictures"]
        [15]["top"];
    let shares = [0, 1, 2].map(|rank| top[rank]["probability"].as_f64().unwrap());
    assert!(shares[0] >= shares[1] && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{top}");
    assert_eq!(top[0]["class"], ["a", "b", "c"][top[0]["index"].as_u64().unwrap() as usize]);
    sandbox.run("image classify set --weights weights").exits(0, "the classes go by number");

    let features = sandbox.ok("image embed data --weights weights");
    let trained = sandbox.json("image train set --weights weights -o model");
    assert_eq!((&trained["method"], &trained["status"]), (&"svm".into(), &"optimal".into()));
    sandbox.ok("image train set --weights weights -o tuned --method fine-tune --epochs 1");
    sandbox.run("image train set --weights weights --size 32").exits(2, "16 pixels");
    fs::remove_dir_all(sandbox.path("weights")).unwrap();
    assert_eq!(sandbox.json("image evaluate model set")["accuracy"], 1.0);
    assert_eq!(sandbox.ok("image embed data --model model"), features);
    sandbox.run("image predict model set --probability").exits(2, "--probability");

    assert_eq!(sandbox.ok("image embed data --model model -o x.npy").lines().count(), 16);
    assert_eq!(sandbox.json("train x.npy --labels labels")["features"], 84);
}

#[test]
fn a_model_given_to_the_wrong_command_says_so() {
    let sandbox = sandbox().with("rows", TEXTBOOK);
    sandbox.ok("train rows -o svm");
    let outcome = sandbox.run(&format!("image train set -o model {LENET} --iteration-limit 1"));
    outcome.exits(3, "did not finish");
    sandbox.run("inspect model").exits(0, "did not finish");
    sandbox.run("inspect model --check rows").exits(1, "open it with `mercer image predict`");
    sandbox.run("image predict svm set").exits(1, "svm: it is another kind of model");
}

#[test]
fn mistakes_come_to_light_before_any_download() {
    let sandbox = sandbox().with("short", "a\nb\n").with("bad.jpg", "<html>");
    for (arguments, code, message) in [
        ("classify bad.jpg", 1, "bad.jpg: cannot read the image"),
        ("classify set --weights short", 2, "give the --architecture of short"),
        ("classify set --architecture vgg16", 2, "give --weights for vgg16"),
        ("train data", 2, "it needs --labels"),
        ("train data --labels short", 1, "there are 16 images and 2 labels"),
        ("train set --epochs 3", 2, "--epochs does not apply to --method svm"),
        ("train set/down", 1, "a subfolder of images for each class"),
        ("train set --test nowhere", 1, "nowhere: "),
        ("train set -o nowhere/model", 1, "cannot write it"),
    ] {
        sandbox.run(&format!("image {arguments}")).exits(code, message);
    }
}
