#!/usr/bin/env bash
# ICA and the paper's shaving loop against scikit-learn, and the whole command by itself.
# Sourced by bench/compare.

python=$(conda_peer scikit-learn)/python
"${bin:?}/bench_shaving" save "${work:?}" 2>/dev/null
time_ours() { our_seconds "$bin/bench_shaving" --benchmark_filter="^$1\$" "${@:2}"; }
time_peer() { run_peer "$python" bench/peers/scikit_learn.py "$work/$1" "${@:2}"; }

# Arguments: input, components, the peer's form, our precisions. We take the peer's iterations.
ica_rows() {
  local seconds iterations precision
  read -r seconds iterations <<<"$(time_peer "$1" "$3" "$2")"
  for precision in "${@:4}"; do
    table_row "${1#*_}, $2 components, $iterations iterations, $precision against $3" "$seconds" \
      "$(time_ours "$1/fastica/$precision" iterations "$iterations")"
  done
}

table_head FastICA scikit-learn
ica_rows mixtures_20000x50 20 defaults float double
ica_rows mixtures_20000x50 20 tuned float
ica_rows mixtures_20000x500 50 defaults float double
ica_rows mixtures_20000x500 50 tuned float

table_head "Algorithm 3 in float" "loop around scikit-learn"
for input in planted_20000x50 ${FACTOME_DATA:+pollack tcga}; do
  ours=$(time_ours "$input/algorithm_3/float")
  for form in defaults tuned; do
    read -r seconds _ <<<"$(time_peer "$input" "$form")"
    table_row "${input#*_}, $form" "$seconds" "$ours"
  done
done

command_seconds() {
  local TIMEFORMAT='%U %S'
  {
    time "$bin/factome" shave --copy-number "$work/pair/copy_number.tsv" --threads 1 --quiet \
      --expression "$work/pair/expression.tsv" --force -o "$work/shaved" "$@"
  } 2>&1 | awk '{ printf "%.2f", $1 + $2 }'
}

printf '\n| factome shave, s | defaults | in float | selection only | Algorithm 3 |\n'
printf '| --- | ---: | ---: | ---: | ---: |\n'
for shape in 2000x50 20000x50 20000x500; do
  "$bin/factome" simulate shave --design dense --genes "${shape%x*}" --samples "${shape#*x}" \
    --force --quiet -o "$work/pair"
  echo "| $shape | $(command_seconds) | $(command_seconds --precision float) |" \
    "$(command_seconds --permutations 0 --resamples 0) | $(command_seconds --algorithm 3) |"
done
