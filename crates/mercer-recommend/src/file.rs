//! A recommender in a Mercer model file. Whatever can be worked out from the histories is worked
//! out again when it is opened.

use std::path::Path;

use mercer_monitor::Status;
use mercer_nn::{Init, Module, Sequential, Tensor};
use mercer_store::Error::Malformed;
use mercer_store::{Reader, Section, Writer};
use serde::{Deserialize, Serialize};

use crate::candidates::{self, Generator};
use crate::interactions::Rows;
use crate::ranking::{self, FEATURES, Ranker};
use crate::stages::FirstStage;
use crate::timelines::Timelines;
use crate::{Error, Ids, Interactions, Notes, Recommender, Settings};

const VERSION_1: Section = Section::required("recommend", 1);

/// Written from references and read into owned values.
#[derive(Serialize, Deserialize)]
struct Saved<Interactions, Notes> {
    /// The users, the items and the rows.
    interactions: Interactions,
    notes: Notes,
    vectors: Tensor,
    tower: Vec<Tensor>,
    /// The scaling, the base and the tower.
    ranker: Option<([Tensor; 2], f32, Vec<Tensor>)>,
    status: Status,
}

impl Recommender {
    /// Writes the file whole or not at all. It holds every user's history.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (interactions, generator) = (&self.interactions, &self.first.generator);
        let saved = Saved {
            interactions: (interactions.users(), interactions.items(), &interactions.rows),
            notes: &self.notes,
            vectors: generator.vectors.clone(),
            tower: generator.tower.snapshot(),
            ranker: self
                .ranker
                .as_ref()
                .map(|it| (it.scaling.clone(), it.base, it.tower.snapshot())),
            status: self.status,
        };
        Ok(Writer::new().add(VERSION_1, &saved).save(path)?)
    }

    /// Reads a file that [`save`](Self::save) wrote. For a model of another kind, the error is a
    /// [`LaterSection`](mercer_store::Error::LaterSection) that has the name of its first section.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut file = Reader::open(path)?;
        let saved = file.take(VERSION_1)?;
        file.finish()?;
        let saved = saved.ok_or_else(|| Malformed("a section is missing".into()))?;
        Ok(build(saved).map_err(|why| Malformed(why.to_string()))?)
    }
}

fn build(saved: Saved<(Ids, Ids, Rows), Notes>) -> Result<Recommender, Error> {
    let Saved { interactions: (users, items, rows), notes, vectors, tower, ranker, status } = saved;
    rows.check(users.len(), items.len())?;
    let dimensions = vectors.shape().last().map_or(0, |width| width.saturating_sub(1));
    let depth = (tower.len() / 2).saturating_sub(1);
    Settings { dimensions, depth, ..Settings::default() }.check()?;
    check(&vectors, &[items.len(), dimensions + 1])?;

    let init = &mut Init::he(0);
    let tower = restored(candidates::new_tower(dimensions, depth, init)?, &tower)?;
    let ranker = ranker.map(|(scaling, base, tower)| {
        scaling.iter().try_for_each(|it| check(it, &[1, FEATURES]))?;
        check(&Tensor::scalar(base), &[])?;
        let tower = restored(ranking::new_tower(FEATURES, init)?, &tower)?;
        Ok::<_, Error>(Ranker { scaling, base, tower })
    });
    let interactions = Interactions::new(users, items, rows);
    let first = FirstStage::new(Generator { vectors, tower }, Timelines::new(&interactions));
    let mut model = Recommender::new(interactions, first, ranker.transpose()?, status);
    model.notes = notes;
    Ok(model)
}

fn check(tensor: &Tensor, shape: &[usize]) -> Result<(), Error> {
    let is_sound = tensor.shape() == shape && tensor.values().iter().all(|it| it.is_finite());
    is_sound.then_some(()).ok_or_else(|| Error::Data("the weights are impossible".into()))
}

fn restored(tower: Sequential, weights: &[Tensor]) -> Result<Sequential, Error> {
    weights.iter().try_for_each(|tensor| check(tensor, tensor.shape()))?;
    tower.restore(weights)?;
    Ok(tower)
}
