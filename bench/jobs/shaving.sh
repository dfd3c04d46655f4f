#!/usr/bin/env bash
# ICA and the paper's shaving loop against scikit-learn. Sourced by bench/compare.

python=$(conda_peer scikit-learn)/python
"${speed:?}" speed/shaving save "${work:?}" 2>/dev/null
time_peer() { run_peer "$python" bench/peers/scikit_learn.py "$work/$1" "${@:2}"; }

# Arguments: input, components, the peer's form, our precisions. We take the peer's iterations.
ica_rows() {
  local seconds iterations precision
  read -r seconds iterations <<<"$(time_peer "mixtures_$1" "$3" "$2")"
  for precision in "${@:4}"; do
    row "FastICA, ${1/x/ x }, $2 components, $precision" "scikit-learn, $3" "$seconds" \
      "$(our_seconds shaving "mixtures_$1/$precision" iterations "$iterations")"
  done
}

ica_rows 20000x50 20 defaults float double
ica_rows 20000x50 20 tuned float
ica_rows 20000x500 50 defaults float double
ica_rows 20000x500 50 tuned float

for input in planted_20000x50 ${FACTOME_DATA:+pollack tcga}; do
  ours=$(our_seconds shaving "$input" iterations 1)
  for form in defaults tuned; do
    read -r seconds _ <<<"$(time_peer "$input" "$form")"
    row "Algorithm 3, ${input#*_}, float" "scikit-learn, $form" "$seconds" "$ours"
  done
done
