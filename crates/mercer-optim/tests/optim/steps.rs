//! The steps that a training loop takes. `xtask/peers/descent_steps.py` wrote `pytorch.json`.

use mercer_optim::Real;
use mercer_optim::descent::{Adam, Decay, Error, Rule, Schedule, Sgd, Stepper};

use crate::random::{Random, distance};

const RATE: f64 = 0.05;

fn rules() -> [(&'static str, Rule); 7] {
    let weight_decay = 0.1;
    let adam = Adam { betas: [0.8, 0.95], epsilon: 1e-3, weight_decay, ..Adam::default() };
    [
        ("plain", Sgd::default().into()),
        ("plain with decay", Sgd { weight_decay, ..Sgd::default() }.into()),
        ("momentum", Sgd { weight_decay, ..Sgd::momentum(0.9) }.into()),
        ("nesterov", Sgd { weight_decay, ..Sgd::nesterov(0.9) }.into()),
        ("adam", Adam::default().into()),
        ("adam with decay", adam.into()),
        ("adamw", Adam::decoupled(weight_decay).into()),
    ]
}

fn pytorch(case: &str) -> Vec<f64> {
    let cases: serde_json::Value = serde_json::from_str(include_str!("pytorch.json")).unwrap();
    serde_json::from_value(cases[case].clone()).unwrap()
}

fn singles(seed: u64, len: usize) -> Vec<f32> {
    Random::new(seed).vector(len, 1.0).into_iter().map(|value| value as f32).collect()
}

pub(crate) fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// Repeats the five parameters, so that each meets whole registers and the tail.
fn follow_pytorch<T: Real>(precision: &str) {
    let places = || (0..135).map(|place| place % 5);
    let schedule = Schedule { decay: Decay::Inverse { scale: 10.0 }, ..RATE.into() };
    for (name, rule) in rules() {
        let mut x: Vec<T> = places().map(|i| T::from_f64(f64::from(i).cos())).collect();
        let mut stepper = Stepper::new(rule, x.len()).unwrap();
        for step in 0..30 {
            let entry = |i| (f64::from(1 + i) + 0.3 * step as f64).sin() / 100f64.powi(i);
            let gradient: Vec<T> = places().map(entry).map(T::from_f64).collect();
            stepper.step(schedule.at(step), &mut x, &gradient).unwrap();
        }
        assert!(x.chunks(5).all(|five| five == &x[..5]), "{name}");
        let ours: Vec<f64> = x[..5].iter().map(|&x| x.into()).collect();
        let error = distance(&ours, &pytorch(&format!("{name}, {precision}")));
        assert!(error <= 16.0 * T::ROUNDOFF, "{name}, {precision}: {error}");
    }
}

#[test]
fn every_rule_takes_pytorchs_steps() {
    follow_pytorch::<f32>("f32");
    follow_pytorch::<f64>("f64");
}

#[test]
fn schedules_give_pytorchs_rates() {
    for (name, warm_up, decay) in [
        ("steps", 0, Decay::Steps { factor: 0.5, every: 3 }),
        ("cosine", 0, Decay::Cosine { steps: 7, floor: 0.1 }),
        ("warm-up", 4, Decay::None),
    ] {
        let schedule = Schedule { peak: RATE, warm_up, decay };
        let rates: Vec<f64> = (0..8).map(|step| schedule.at(step)).collect();
        assert!(distance(&rates, &pytorch(name)) < 1e-15, "{name}");
    }
    let at_30 = |decay| Schedule { peak: 1.0, warm_up: 6, decay }.at(30);
    assert_eq!(at_30(Decay::InverseRoot { scale: 8.0 }), 0.5);
    assert_eq!(at_30(Decay::Cosine { steps: 20, floor: 0.25 }), 0.25);
}

#[test]
fn threads_change_no_bit() {
    let len = 150_001;
    let (start, gradient) = (singles(0, len), singles(1, len));
    for (name, rule) in rules() {
        let run = || {
            let (mut stepper, mut x) = (Stepper::new(rule, len).unwrap(), start.clone());
            (0..3).for_each(|_| stepper.step(RATE, &mut x, &gradient).unwrap());
            (stepper, x)
        };
        assert!(on_threads(1, run) == on_threads(3, run), "{name}");
    }
}

#[test]
fn a_saved_stepper_goes_on_to_the_same_bits() {
    for (name, rule) in rules() {
        let run = |saved_at| {
            let (mut stepper, mut x) = (Stepper::new(rule, 50).unwrap(), singles(99, 50));
            for step in 0..10 {
                if Some(step) == saved_at {
                    stepper =
                        serde_json::from_str(&serde_json::to_string(&stepper).unwrap()).unwrap();
                }
                stepper.step(RATE, &mut x, &singles(step, 50)).unwrap();
            }
            x
        };
        assert_eq!(run(Some(4)), run(None), "{name}");
    }
}

#[test]
fn some_rows_step_as_a_table_of_their_own_and_the_rest_stay() {
    let (width, rows) = (19, [0, 3, 6]);
    let gather = |table: &[f32], rows: &[usize]| -> Vec<f32> {
        rows.iter().flat_map(|row| table[row * width..][..width].to_vec()).collect()
    };
    for (name, rule) in rules() {
        let start = singles(99, 7 * width);
        let (mut table, mut own) = (start.clone(), gather(&start, &rows));
        let [mut sparse, mut dense] = [7, 3].map(|rows| Stepper::new(rule, rows * width).unwrap());
        for gradient in (0..5).map(|step| singles(step, 3 * width)) {
            sparse.step_rows(RATE, &mut table, width, &rows, &gradient).unwrap();
            dense.step(RATE, &mut own, &gradient).unwrap();
        }
        assert_eq!(gather(&table, &rows), own, "{name}");
        assert_eq!(gather(&table, &[1, 2, 4, 5]), gather(&start, &[1, 2, 4, 5]), "{name}");
    }
}

#[test]
fn steps_allocate_nothing() {
    let (mut x, gradient) = (singles(0, 200_000), singles(1, 200_000));
    for (name, rule) in rules() {
        let mut stepper = Stepper::new(rule, x.len()).unwrap();
        let mut steps = || {
            stepper.step(RATE, &mut x, &gradient).unwrap();
            stepper.step_rows(RATE, &mut x, 100, &[3, 8], &gradient[..200]).unwrap();
        };
        // The first call chooses the instruction set, and a thread's first theft registers it.
        let least = on_threads(2, || {
            (0..3).map(|_| allocation_counter::measure(&mut steps).count_total).min()
        });
        assert_eq!(least, Some(0), "{name}");
    }
}

#[test]
fn an_unfed_moment_reaches_zero_without_turning_subnormal() {
    let (mut stepper, mut x) = (Stepper::new(Sgd::momentum(0.9), 1).unwrap(), [0f32]);
    stepper.step(1.0, &mut x, &[1.0]).unwrap();
    for _ in 0..1200 {
        x = [0.0];
        stepper.step(1.0, &mut x, &[0.0]).unwrap();
        assert!(!x[0].is_subnormal());
    }
    assert_eq!(x, [0.0]);
}

#[test]
fn a_step_that_does_not_fit_is_refused_and_changes_nothing() {
    let fresh = Stepper::new(Adam::default(), 4).unwrap();
    let (mut stepper, mut x) = (fresh.clone(), [1f32; 4]);
    let error = stepper.step(RATE, &mut x, &[1.0; 3]).unwrap_err();
    assert_eq!(error.to_string(), "the gradient has 3 entries, but 4 are needed");
    assert!(stepper.step(RATE, &mut x[..3], &[1.0; 4]).is_err());
    assert!(stepper.step(f64::NAN, &mut x, &[1.0; 4]).is_err());
    for rows in [[1, 1], [1, 0], [0, 2]] {
        assert_eq!(stepper.step_rows(RATE, &mut x, 2, &rows, &[1.0; 4]), Err(Error::Rows));
    }
    assert!(stepper.step_rows(RATE, &mut x, 0, &[], &[]).is_err());
    assert_eq!((&stepper, x), (&fresh, [1.0; 4]));

    let cut_short = serde_json::to_string(&fresh).unwrap().replacen("0.0,0.0,0.0,", "", 1);
    let mut loaded: Stepper<f32> = serde_json::from_str(&cut_short).unwrap();
    assert!(loaded.step(RATE, &mut x, &[1.0; 4]).is_err());
    assert!(Stepper::<f32>::new(Sgd::momentum(1.0), 4).is_err());
    assert!(Stepper::<f32>::new(Adam::decoupled(f64::NAN), 4).is_err());
}
