//! A recommender in a Mercer model file. Whatever can be worked out from the histories is worked
//! out again when it is opened.

use mercer_monitor::Status;
use mercer_nn::{Module, Tensor, rebuild};
use mercer_store::Section;
use serde::{Deserialize, Serialize};

use crate::candidates::{self, Generator};
use crate::interactions::Rows;
use crate::ranking::{self, FEATURES, ItemStatistics, Ranker};
use crate::stages::FirstStage;
use crate::timelines::Timelines;
use crate::{Error, Ids, Interactions, Notes, Recommender, Result, Settings};

const SECTION: Section = Section::required("recommend", 1);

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
    mercer_store::section_methods!(SECTION);

    fn saved(&self) -> impl Serialize {
        let (interactions, generator) = (&self.interactions, &self.first.generator);
        let ranker = |it: &Ranker| (it.scaling.clone(), it.base, it.tower.snapshot());
        Saved {
            interactions: (interactions.users(), interactions.items(), &interactions.rows),
            notes: &self.notes,
            vectors: generator.vectors.clone(),
            tower: generator.tower.snapshot(),
            ranker: self.ranker.as_ref().map(ranker),
            status: self.status,
        }
    }

    fn restored(saved: Saved<(Ids, Ids, Rows), Notes>) -> Result<Self> {
        let Saved { interactions: (users, items, rows), notes, vectors, tower, ranker, status } =
            saved;
        rows.check(users.len(), items.len())?;
        let dimensions = vectors.shape().last().map_or(0, |width| width.saturating_sub(1));
        let depth = (tower.len() / 2).saturating_sub(1);
        Settings { dimensions, depth, ..Settings::default() }.check()?;
        check(&vectors, &[items.len(), dimensions + 1])?;

        let tower = rebuild(&tower, |init| candidates::new_tower(dimensions, depth, init))?;
        let ranker = ranker.map(|(scaling, base, tower)| {
            scaling.iter().try_for_each(|it| check(it, &[1, FEATURES]))?;
            check(&Tensor::scalar(base), &[])?;
            let tower = rebuild(&tower, |init| ranking::new_tower(FEATURES, init))?;
            Ok::<_, Error>(Ranker { scaling, base, tower })
        });
        let interactions = Interactions { users, items, rows };
        let (generator, timelines) = (Generator { vectors, tower }, Timelines::new(&interactions));
        let first =
            FirstStage { generator, statistics: ItemStatistics::new(&timelines), timelines };
        let mut model = Recommender::new(interactions, first, ranker.transpose()?, status);
        model.notes = notes;
        Ok(model)
    }
}

fn check(tensor: &Tensor, shape: &[usize]) -> Result<()> {
    let is_valid = tensor.shape() == shape && tensor.values().iter().all(|it| it.is_finite());
    is_valid.then_some(()).ok_or_else(|| Error::Data("the weights are impossible".into()))
}
