//! A pipeline as the sections of a model file. The model's section is named for its kind.
//!
//! The type behind a section is frozen with its version. To change one, write a new version and
//! keep reading the old.

use std::io::{Read, Write};
use std::path::Path;

use mercer_store::{Error, Reader, Section, Writer};

use crate::encoder::Target;
use crate::pipeline::Model;
use crate::{Encoder, Pipeline};

const INPUTS: Section = Section::required("inputs", 1);
const TARGET: Section = Section::required("target", 1);
const SVC: Section = Section::required("svc", 1);
const SVR: Section = Section::required("svr", 1);
const TRAINING: Section = Section::required("svm-training", 1);

impl Pipeline {
    /// Writes the model file at `path`. Whatever fails, a file that was there is whole: old or new.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.sections().save(path)
    }

    /// Writes the model file to `sink`.
    pub fn write_to(&self, sink: impl Write) -> Result<(), Error> {
        self.sections().write_to(sink)
    }

    /// Reads the model file at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_sections(Reader::open(path)?)
    }

    /// Reads a model file from `source`.
    pub fn read_from(source: impl Read) -> Result<Self, Error> {
        Self::from_sections(Reader::read_from(source)?)
    }

    fn sections(&self) -> Writer<'_> {
        let mut file = Writer::new();
        file.add(INPUTS, &self.encoder.inputs).add(TARGET, &self.encoder.target);
        match &self.model {
            Model::Svc(model) => file.add(SVC, model),
            Model::Svr(model) => file.add(SVR, model),
        };
        file.add(TRAINING, &self.training);
        file
    }

    fn from_sections(mut file: Reader) -> Result<Self, Error> {
        let (inputs, target, training) =
            (file.take(INPUTS)?, file.take(TARGET)?, file.take(TRAINING)?);
        let model = file.take(SVC)?.map(Model::Svc).or(file.take(SVR)?.map(Model::Svr));
        // First, because a section that seems missing may be there in a later version.
        file.finish()?;
        let (Some(inputs), Some(target), Some(model), Some(training)) =
            (inputs, target, model, training)
        else {
            return Err(Error::Malformed("a section is missing".into()));
        };
        if !agree(&model, &target) {
            return Err(Error::Malformed("the model and its labels disagree".into()));
        }
        Ok(Self { encoder: Encoder { inputs, target }, model, training })
    }
}

fn agree(model: &Model, target: &Target) -> bool {
    match (model, target) {
        (Model::Svc(model), Target::Classes(names)) => {
            model.classes().iter().all(|&class| (class as usize) < names.names().len())
        }
        (Model::Svr(_), Target::Number(_)) => true,
        _ => false,
    }
}
