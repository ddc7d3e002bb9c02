use crate::image::{sandbox, with_weights};
use crate::sandbox::lines;

#[test]
fn listed_images_are_held_out_and_then_captioned() {
    let row = |number: usize| {
        format!("{number}.bmp#0\tThe stripes run {} .", ["across", "down"][number % 2])
    };
    let sandbox = with_weights(sandbox())
        .with("set/captions", lines(17, row))
        .with("test", "0.bmp\n1.bmp\n")
        .with("own", "name,caption\n2.bmp,The stripes run across\n");
    let flags = "--weights weights --width 12 --epochs 80 --learning-rate 0.03 --dropout 0";
    let trained = sandbox
        .run(&format!("caption train set/captions --test test --validation own --json {flags}"));
    let trained = trained.exits(0, "skipped 1 missing image: 16.bmp").json();
    assert_eq!([&trained["training_pictures"], &trained["validation"]["test_pictures"]], [13, 1]);
    assert_eq!([&trained["bleu_4"], &trained["wrong_pictures"]["bleu_1"]], [100.0, 75.0]);
    let scores = sandbox.json("caption evaluate captions.mercer set/captions --only test");
    assert_eq!(scores["test_pictures"], 2);

    let printed = sandbox
        .ok("caption predict captions.mercer set/down/1.bmp set/across/0.bmp --attention looks");
    let expected =
        "set/down/1.bmp\tthe stripes run down\nset/across/0.bmp\tthe stripes run across\n";
    assert_eq!(printed, expected);
    let drawn = sandbox.text("looks/down/1.bmp.attention.svg");
    assert!(drawn.contains(">stripes</text>"));

    sandbox.run("caption train set/captions --test test --only test").exits(1, "leaves no image");
    sandbox.run("caption train set/captions --test test -o test").exits(1, "one of the inputs");
    sandbox.run("caption train set/captions --dropout NaN").exits(2, "the dropout must be");
}
