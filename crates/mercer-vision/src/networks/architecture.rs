//! Every architecture by name. Model files hold these names, so what one builds must never change.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use mercer_nn::{Dense, Float, Init, Sequential};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Body, Input, Network, alexnet, densenet, googlenet, lenet, preactivation, resnet, vgg,
};
use crate::Error;
use Family::*;

enum Family {
    LeNet,
    AlexNet(alexnet::Design),
    Vgg(vgg::Design),
    GoogLeNet(&'static [googlenet::Row]),
    ResNet(resnet::Design),
    PreActivation(resnet::Design),
    DenseNet(densenet::Design),
}

static FULL: [(&str, Family); 24] = [
    ("alexnet", AlexNet(alexnet::FULL)),
    ("vgg11", Vgg(vgg::A)),
    ("vgg13", Vgg(vgg::B)),
    ("vgg16", Vgg(vgg::D)),
    ("vgg19", Vgg(vgg::E)),
    ("vgg11_bn", Vgg(vgg::A.normalised())),
    ("vgg13_bn", Vgg(vgg::B.normalised())),
    ("vgg16_bn", Vgg(vgg::D.normalised())),
    ("vgg19_bn", Vgg(vgg::E.normalised())),
    ("googlenet", GoogLeNet(googlenet::FULL)),
    ("resnet18", ResNet(resnet::R18)),
    ("resnet34", ResNet(resnet::R34)),
    ("resnet50", ResNet(resnet::R50)),
    ("resnet101", ResNet(resnet::R101)),
    ("resnet152", ResNet(resnet::R152)),
    ("resnetv2_18", PreActivation(resnet::R18)),
    ("resnetv2_34", PreActivation(resnet::R34)),
    ("resnetv2_50", PreActivation(resnet::R50)),
    ("resnetv2_101", PreActivation(resnet::R101)),
    ("resnetv2_152", PreActivation(resnet::R152)),
    ("densenet121", DenseNet(densenet::D121)),
    ("densenet161", DenseNet(densenet::D161)),
    ("densenet169", DenseNet(densenet::D169)),
    ("densenet201", DenseNet(densenet::D201)),
];

static SMALL: [(&str, Family); 8] = [
    ("lenet5", LeNet),
    ("alexnet-small", AlexNet(alexnet::SMALL)),
    ("vgg-small", Vgg(vgg::SMALL)),
    ("googlenet-small", GoogLeNet(googlenet::SMALL)),
    ("resnet-small", ResNet(resnet::R8)),
    ("resnet20", ResNet(resnet::R20)),
    ("resnetv2-small", PreActivation(resnet::R8)),
    ("densenet-small", DenseNet(densenet::SMALL)),
];

/// One of the designs, parsed from its name.
#[derive(Clone, Copy)]
pub struct Architecture {
    name: &'static str,
    family: &'static Family,
}

impl Architecture {
    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        FULL.iter().chain(&SMALL).map(|(name, family)| Self { name, family })
    }

    /// As torchvision or timm spells it, where they have it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether it is made for images of about 32 pixels, and not 224.
    pub fn is_small(self) -> bool {
        SMALL.iter().any(|(name, _)| *name == self.name)
    }

    /// The sides of image that it can be built for.
    pub fn sides(self) -> RangeInclusive<usize> {
        match self.family {
            _ if self.is_small() => 16..=256,
            AlexNet(_) | Vgg(_) => 224..=224,
            _ => 32..=1024,
        }
    }

    /// Whether its features are means over the whole map, so that its weights serve any side.
    pub(crate) fn is_averaged(self) -> bool {
        !matches!(self.family, LeNet | AlexNet(_) | Vgg(_))
    }

    pub(crate) fn check_side(self, side: usize) -> Result<(), Error> {
        if self.sides().contains(&side) {
            return Ok(());
        }
        let (least, most) = self.sides().into_inner();
        let sides = if least < most { format!("{least} to {most}") } else { least.to_string() };
        Err(Error::Setting(format!("{self} takes images of {sides} pixels, not {side}")))
    }

    /// A network with first weights from `init`.
    pub fn build<T: Float>(
        self,
        input: Input,
        classes: usize,
        init: &mut Init,
    ) -> Result<Network<T>, Error> {
        if classes == 0 {
            return Err(Error::Setting("a network needs a class".into()));
        }
        let Body { convolutions, summary, features } = self.body(input, init)?;
        let (summary, classifier) = (summary(init)?, Dense::new(features, classes, init)?);
        let classifier_name = self.classifier_name();
        Ok(Network { convolutions, summary, classifier, classifier_name, has_classifier: true })
    }

    /// That network's first stage alone.
    pub(crate) fn convolutions(self, input: Input, init: &mut Init) -> Result<Sequential, Error> {
        Ok(self.body(input, init)?.convolutions)
    }

    fn body<T: Float>(self, input: Input, init: &mut Init) -> Result<Body<T>, Error> {
        self.check_side(input.side)?;
        if !matches!(input.channels, 1 | 3) {
            return Err(Error::Setting("a network needs 1 or 3 channels".into()));
        }
        Ok(match self.family {
            LeNet => lenet::body(input, init),
            AlexNet(design) => design.body(input, init),
            Vgg(design) => design.body(input, init),
            GoogLeNet(table) => googlenet::body(table, input, init),
            ResNet(design) => design.body(input, init),
            PreActivation(design) => preactivation::body(design, input, init),
            DenseNet(design) => design.body(input, init),
        }?)
    }

    pub(crate) fn classifier_name(self) -> &'static str {
        match self.family {
            LeNet | GoogLeNet(_) | ResNet(_) => "fc",
            AlexNet(_) | Vgg(_) => "classifier.6",
            PreActivation(_) => "head.fc",
            DenseNet(_) => "classifier",
        }
    }

    /// Our name for a tensor in a file from torchvision or timm, unless it is of no use.
    pub(crate) fn own_name(self, theirs: &str) -> Option<String> {
        let spellings: &[[&str; 2]] = match self.family {
            GoogLeNet(_) if theirs.starts_with("aux") => return None,
            // timm's.
            Vgg(_) => &[
                ["pre_logits.fc1", "classifier.0"],
                ["pre_logits.fc2", "classifier.3"],
                ["head.fc", "classifier.6"],
            ],
            // Those of torchvision's published files, which it too renames.
            DenseNet(_) => &[
                [".norm.1.", ".norm1."],
                [".norm.2.", ".norm2."],
                [".conv.1.", ".conv1."],
                [".conv.2.", ".conv2."],
            ],
            _ => &[],
        };
        let respell = |name: String, [from, to]: &[&str; 2]| name.replace(from, to);
        Some(spellings.iter().fold(theirs.into(), respell))
    }
}

impl FromStr for Architecture {
    type Err = Error;

    /// Case, hyphens and underscores do not matter.
    fn from_str(name: &str) -> Result<Self, Error> {
        let bare = |name: &str| name.to_lowercase().replace(['-', '_'], "");
        Self::all().find(|it| bare(it.name) == bare(name)).ok_or_else(|| {
            let all: Vec<_> = Self::all().map(Self::name).collect();
            Error::Setting(format!("the architecture {name:?} is not one of {}", all.join(", ")))
        })
    }
}

impl Serialize for Architecture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Architecture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl PartialEq for Architecture {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl fmt::Debug for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
