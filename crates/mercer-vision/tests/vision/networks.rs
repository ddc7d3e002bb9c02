use mercer_nn::{Init, Layer, Module, Pass, Tensor, loss};
use mercer_vision::{Architecture, Input, Network};

use crate::assert_fails;

fn build(name: &str, side: usize, classes: usize) -> Network {
    let architecture: Architecture = name.parse().unwrap();
    architecture.build(Input { side, channels: 3 }, classes, &mut Init::he(0)).unwrap()
}

#[test]
fn the_weights_are_as_many_as_torchvision_and_timm_count() {
    for (name, count) in [
        ("googlenet", 6_624_904),
        ("ResNet-18", 11_689_512),
        ("resnet50", 25_557_032),
        ("resnetv2_50", 25_549_352),
        ("densenet121", 7_978_856),
    ] {
        assert_eq!(build(name, 224, 1000).weight_count(), count, "{name}");
    }
}

#[test]
fn every_small_network_takes_any_side_and_trains_every_weight() {
    for architecture in Architecture::all().filter(|it| it.is_small()) {
        for side in [16, 23] {
            let network = build(architecture.name(), side, 3);
            let x: Tensor = Init::he(1).uniform(&[4, side, side, 3], 1.0).unwrap();
            let scores = network.forward(&x, &mut Pass::training(0)).unwrap();
            assert_eq!(scores.shape(), [4, 3]);
            let gradients =
                loss::cross_entropy(&scores, &[0, 1, 2, 0], None).unwrap().backward().unwrap();
            for (name, it) in network.parameters() {
                let moves = || gradients.dense(&it.variable()).values().iter().any(|&it| it != 0.0);
                assert!(!name.ends_with("weight") || moves(), "{architecture} {name}");
            }
        }
    }
}

#[test]
fn the_last_map_of_a_resnet_is_a_thirty_second_of_any_image() {
    let x = Tensor::zeros(&[1, 64, 96, 3]).unwrap();
    assert_eq!(build("resnet18", 224, 2).convolutions.predict(&x).unwrap().shape(), [1, 2, 3, 512]);
}

#[test]
fn an_unknown_name_or_an_unfit_side_is_refused() {
    assert_fails("resnet19".parse::<Architecture>(), "resnet18, resnet34");
    let vgg: Architecture = "vgg16".parse().unwrap();
    let built = vgg.build::<f32>(Input { side: 64, channels: 3 }, 2, &mut Init::he(0));
    assert_fails(built, "vgg16 takes images of 224 pixels, not 64");
}
