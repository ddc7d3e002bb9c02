//! Draws the start of a sound file's mel-spectrogram in the terminal: time runs down, and pitch across.

use mercer_sound::{Mel, RATE, read_samples};

const BANDS: usize = 72;
const SHADES: [char; 8] = [' ', '.', ':', '-', '=', '+', '#', '@'];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let samples = read_samples(std::env::args_os().nth(1).ok_or("give a sound file")?)?;
    let power =
        Mel::new(RATE, 2048, RATE / 10, BANDS)?.power(&samples[..samples.len().min(4 * RATE)]);
    let loudest = power.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    // Each shade is 8 dB.
    let shade = |power: &f64| SHADES[(7.99 + 10.0 * (power / loudest).log10() / 8.0) as usize];
    for (tenths, frame) in power.chunks(BANDS).enumerate() {
        println!("{:.1} s {}", tenths as f64 / 10.0, frame.iter().map(shade).collect::<String>());
    }
    Ok(())
}
