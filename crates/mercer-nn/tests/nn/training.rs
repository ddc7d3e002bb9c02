use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Duration;

use mercer_nn::*;

use crate::toy::{self, ROWS, assert_close, network};

fn trainer() -> Trainer {
    Trainer::new(Adam::decoupled(0.01), 0.02).batch_size(20).epochs(6)
}

fn fit(trainer: &Trainer, network: &Sequential) -> Result<Report, Error> {
    trainer.fit(network, ROWS, |rows, pass| toy::loss(network, rows, pass))
}

#[test]
fn a_linear_layer_reaches_the_ridge_solution() -> Result<(), Error> {
    // The mean of (xw − 3x)² plus ½λw² is least at w = 3m/(m + λ/2), where m is the mean of x².
    let x = Tensor::<f64>::new(&[3, 1], &[1.0, -2.0, 2.0])?;
    let layer = Dense::new(1, 1, &mut Init::he(0))?.without_bias();
    let rule = Sgd { weight_decay: 2.0, ..Sgd::momentum(0.3) };
    Trainer::new(rule, 0.05).epochs(100).fit(&layer, 3, |rows, pass| {
        let x = x.select(0, rows)?;
        loss::quadratic(&layer.forward(&x, pass)?, &x.scale(3.0)?, None)
    })?;
    assert_close(&layer.weight.value(), &Tensor::new(&[1, 1], &[2.25])?);
    Ok(())
}

#[test]
fn every_epoch_visits_each_training_row_once_in_a_new_order() -> Result<(), Error> {
    let (network, mut seen) = (network(0)?, Vec::new());
    trainer().epochs(2).validation_rows(vec![5, 50]).fit(&network, ROWS, |rows, pass| {
        seen.extend(rows.iter().copied().filter(|_| pass.is_training));
        toy::loss(&network, rows, pass)
    })?;
    let (first, second) = seen.split_at_mut(ROWS - 2);
    assert_ne!(first, second);
    for epoch in [first, second] {
        epoch.sort_unstable();
        assert!(epoch.iter().copied().eq((0..ROWS).filter(|row| ![5, 50].contains(row))));
    }
    Ok(())
}

#[test]
fn preparing_batches_ahead_changes_nothing() -> Result<(), Error> {
    let (trainer, plain, prepared) = (trainer().validation(0.2), network(0)?, network(0)?);
    fit(&trainer, &plain)?;
    let prepare = |rows: &[usize], seed: Option<u64>| Ok::<_, Error>((rows.to_vec(), seed));
    let mut seeds = Vec::new();
    let report = trainer.fit_prepared(&prepared, ROWS, prepare, |(rows, seed), pass| {
        assert_eq!(seed.is_some(), pass.is_training);
        assert!(seed.is_none_or(|seed| !seeds.contains(&seed)));
        seeds.extend(seed);
        toy::loss(&prepared, &rows, pass)
    })?;
    assert_eq!((prepared.snapshot(), seeds.len() as u64), (plain.snapshot(), report.steps));
    Ok(())
}

#[test]
fn early_stopping_keeps_the_best_weights() -> Result<(), Error> {
    let (network, held_out): (_, Vec<_>) = (network(0)?, (0..20).collect());
    let report =
        fit(&trainer().epochs(500).patience(4).validation_rows(held_out.clone()), &network)?;
    let least =
        report.epochs.iter().filter_map(|epoch| epoch.validation_loss).min_by(f64::total_cmp);
    assert!(report.has_stopped_early && report.status == Status::Trained);
    assert_eq!(report.kept_epoch, Some(report.epochs.len() - 5));
    assert_eq!(report.validation_loss(), least);
    assert_eq!(Some(toy::loss(&network, &held_out, &mut Pass::inference())?.item()?.into()), least);
    Ok(())
}

#[test]
fn a_run_that_is_killed_or_cancelled_resumes_to_the_same_bits() -> Result<(), Error> {
    let (folder, trainer) =
        (tempfile::tempdir().unwrap(), trainer().validation(0.2).annealed().clip(1.0));
    let straight = network(0)?;
    let expected = fit(&trainer, &straight)?;
    let trainer = trainer.checkpoint(folder.path().join("run"));
    let stopping = |at, is_killed| {
        trainer.clone().observer(Arc::new(move |progress: &Progress| {
            match progress.iterations == at {
                true if is_killed => resume_unwind(Box::new(())),
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        }))
    };
    assert!(catch_unwind(AssertUnwindSafe(|| fit(&stopping(11, true), &network(0)?))).is_err());
    assert_eq!(fit(&stopping(7, false), &network(1)?)?.status, Status::Cancelled);
    let resumed = network(2)?;
    assert_eq!(fit(&trainer, &resumed)?.epochs, expected.epochs);
    assert_eq!(resumed.snapshot(), straight.snapshot());
    let other = |rows: &[usize], pass: &mut _| {
        toy::loss(&resumed, &Vec::from_iter(rows.iter().map(|row| ROWS - 1 - row)), pass)
    };
    assert!(trainer.fit(&resumed, ROWS, other).unwrap_err().to_string().contains("other data"));
    let error = fit(&trainer.batch_size(10), &resumed).unwrap_err().to_string();
    assert!(error.contains("other settings"), "{error}");
    Ok(())
}

#[test]
fn a_nan_loss_stops_training_at_the_last_good_weights() -> Result<(), Error> {
    let (good, spoiled, mut steps) = (network(0)?, network(0)?, 0);
    fit(&trainer().epochs(2), &good)?;
    let report = trainer().fit(&spoiled, ROWS, |rows, pass| {
        steps += usize::from(pass.is_training);
        // The gradient goes bad one step before the loss does.
        Ok(toy::loss(&spoiled, rows, pass)?
            .map(|x| x, move |_| if steps == 15 { f64::NAN } else { 1.0 })?)
    })?;
    assert_eq!((report.status, report.kept_epoch), (Status::NotFinite, Some(1)));
    assert_eq!(spoiled.snapshot(), good.snapshot());
    Ok(())
}

#[test]
fn frozen_parts_stay_as_they_are() -> Result<(), Error> {
    let network = network(0)?;
    network.freeze("", true)?;
    network.freeze("head", false)?;
    let before = network.snapshot();
    fit(&trainer(), &network)?;
    for ((name, parameter), before) in network.parameters().iter().zip(before) {
        assert_eq!(parameter.value() != before, name.starts_with("head."), "{name}");
    }
    assert!(network.freeze("hea", true).is_err());
    Ok(())
}

#[test]
fn clipping_shortens_the_whole_gradient_and_an_embedding_moves_only_its_rows() -> Result<(), Error>
{
    let (table, pass) = (Embedding::<f64>::new(4, 1, &mut Init::he(0))?, Pass::training(0));
    table.weight.set(&Tensor::new(&[4, 1], &[1.0; 4])?)?;
    let factors = Tensor::new(&[2, 1], &[30.0, 40.0])?;
    let loss = table.look_up(&[3, 0], &[2], &pass)?.mul(&factors)?.sum_all()?;
    let rule = Sgd { weight_decay: 0.1, ..Sgd::default() };
    Optimiser::new(rule).clip(0.5).step(&table, loss.backward()?, 1.0)?;
    assert_close(&table.weight.value(), &Tensor::new(&[4, 1], &[0.5, 1.0, 1.0, 0.6])?);
    Ok(())
}

#[test]
fn more_restarts_keep_the_best() -> Result<(), Error> {
    let best =
        |count| trainer().validation(0.2).fit_best(count, network, ROWS, toy::loss).unwrap().1;
    let losses: Vec<_> = (1..=6).map(|count| best(count).validation_loss().unwrap()).collect();
    assert!(losses.is_sorted_by(|a, b| a >= b) && losses[5] < losses[0], "{losses:?}");
    Ok(())
}

#[test]
fn bad_settings_are_refused() -> Result<(), Error> {
    let all = trainer;
    let bad_rate = Trainer::new(Sgd::default(), f64::NAN);
    for trainer in [
        all().batch_size(0),
        all().epochs(0),
        all().validation(1.0),
        all().clip(0.0),
        all().validation_rows(vec![ROWS]),
        bad_rate,
    ] {
        assert!(fit(&trainer, &network(0)?).is_err());
    }
    Ok(())
}

#[test]
fn a_first_step_that_would_overrun_the_time_limit_is_not_taken() -> Result<(), Error> {
    let (network, time) = (network(0)?, Some(Duration::from_millis(300)));
    let trainer = trainer().batch_size(ROWS).limits(Limits { time, ..Limits::default() });
    let report = trainer.fit(&network, ROWS, |rows, pass| {
        assert!(rows.len() < ROWS, "a whole batch takes five seconds");
        std::thread::sleep(Duration::from_millis(50 * rows.len() as u64));
        toy::loss(&network, rows, pass)
    })?;
    assert_eq!((report.status, report.steps), (Status::TimeLimit, 0));
    Ok(())
}
