//! A pipeline as the sections of a model file. The model's section is named for its kind.
//!
//! The type behind a section is frozen with its version. To change one, write a new version and
//! keep reading the old.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use mercer_store::{Error, Reader, Section, Writer};
use mercer_table::{Encoding, EncodingV1};

use crate::rule::Rule;
use crate::{Encoder, Kind, Pipeline, foreign};

const COLUMNS: Section = Section::required("columns", 2);
const COLUMNS_1: Section = Section::required("columns", 1);
const INPUTS: Section = Section::required("inputs", 1);
const INTERVALS: Section = Section::optional("intervals", 1);
const POSITIVE: Section = Section::optional("positive", 1);
const RULE: Section = Section::required("rule", 1);
const TARGET: Section = Section::required("target", 1);
const TEXT_LABELS: Section = Section::optional("text labels", 1);
const TRAINING: Section = Section::required("training", 1);

/// A model file of any kind, read once.
pub enum ModelFile {
    /// Mercer's, LIBSVM's or LIBLINEAR's.
    Pipeline(Box<Pipeline>),
    /// Another kind of Mercer's models, with the name of its first section.
    Other(String, Reader),
}

impl ModelFile {
    /// Reads `source` to its end.
    pub fn read_from(mut source: impl Read) -> Result<Self, Error> {
        let (source, mut bytes) = (&mut source as &mut dyn Read, Vec::new());
        source.take(foreign::HEAD_BYTES).read_to_end(&mut bytes)?;
        let pipeline = if foreign::recognises(&bytes) {
            source.read_to_end(&mut bytes)?;
            foreign::read(&bytes).map_err(|error| Error::Malformed(error.to_string()))
        } else {
            let file = Reader::read_from(bytes.chain(source))?;
            match file.require_kind(INPUTS) {
                Err(Error::OtherKind(kind)) => return Ok(Self::Other(kind, file)),
                other => other.and_then(|()| Pipeline::from_sections(file)),
            }
        };
        Ok(Self::Pipeline(Box::new(pipeline?)))
    }

    /// Fails for another kind of model.
    pub fn into_pipeline(self) -> Result<Pipeline, Error> {
        match self {
            Self::Pipeline(pipeline) => Ok(*pipeline),
            Self::Other(kind, _) => Err(Error::OtherKind(kind)),
        }
    }
}

impl Pipeline {
    /// Writes the model file at `path`. Whatever fails, a file that was there is whole: old or new.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.sections()?.save(path)
    }

    /// Writes the model file to `sink`.
    pub fn write_to(&self, sink: impl Write) -> Result<(), Error> {
        self.sections()?.write_to(sink)
    }

    /// Reads the model file at `path`: Mercer's, LIBSVM's or LIBLINEAR's.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_from(File::open(path)?)
    }

    /// Reads such a file from `source`.
    pub fn read_from(source: impl Read) -> Result<Self, Error> {
        ModelFile::read_from(source)?.into_pipeline()
    }

    fn sections(&self) -> Result<Writer<'_>, Error> {
        let training = self.training().ok_or_else(|| io::Error::other(crate::Error::Foreign))?;
        let mut file = Writer::new();
        if let Some(columns) = &self.encoder.columns {
            file.add(COLUMNS, columns);
        }
        file.add(INPUTS, &self.encoder.inputs).add(TARGET, &self.encoder.target);
        if let Some(rule) = &self.rule {
            file.add(RULE, rule);
        }
        if let Some(class) = &self.encoder.positive {
            file.add(POSITIVE, class);
        }
        if let Some(intervals) = &self.intervals {
            file.add(INTERVALS, intervals);
        }
        if self.has_text_labels {
            file.add(TEXT_LABELS, &true);
        }
        self.model.add_to(file.add(TRAINING, training));
        Ok(file)
    }

    fn from_sections(mut file: Reader) -> Result<Self, Error> {
        let columns =
            file.take(COLUMNS)?.or(file.take::<EncodingV1>(COLUMNS_1)?.map(Encoding::from));
        let inputs = file.take(INPUTS)?;
        let (target, training) = (file.take(TARGET)?, file.take(TRAINING)?);
        let rule: Option<Rule> = file.take(RULE)?;
        let (positive, intervals) = (file.take(POSITIVE)?, file.take(INTERVALS)?);
        let has_text_labels = file.take(TEXT_LABELS)?.unwrap_or(false);
        let model = Kind::ALL.iter().find_map(|kind| (kind.load)(&mut file).transpose());
        let model = model.transpose()?;
        // First, because a section that seems missing may be there in a later version.
        file.finish()?;
        let (Some(inputs), Some(target), Some(model), Some(_)) = (inputs, target, model, &training)
        else {
            return Err(Error::missing_section());
        };
        if columns.as_ref().is_some_and(|columns| !columns.is_consistent()) {
            return Err(Error::Malformed("its columns disagree".into()));
        }
        let mut encoder = Encoder::new(columns, inputs, target);
        encoder.positive = positive;
        let is_named = |&class: &u32| (class as usize) < encoder.class_names().len();
        let is_paired = positive.is_none_or(|class| class < 2 && encoder.class_names().len() == 2);
        if model.task() != encoder.task() || !is_paired || !model.classes().iter().all(is_named) {
            return Err(Error::Malformed("the model and its labels disagree".into()));
        } else if rule.as_ref().is_some_and(|rule| !rule.suits(&*model)) {
            return Err(Error::Malformed("the model and its decision rule disagree".into()));
        } else if intervals.is_some() && model.task() != crate::Task::Regress {
            return Err(Error::Malformed("only a regression has intervals".into()));
        }
        Ok(Self { encoder, model, rule, intervals, training, out_of_fold: None, has_text_labels })
    }
}
