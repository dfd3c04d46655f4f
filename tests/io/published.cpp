#include <factome/genome/expression_scale.hpp>
#include <factome/genome/pairing_check.hpp>
#include <factome/genome/probe_matching.hpp>
#include <factome/genome/sample_matching.hpp>
#include <factome/genome/segments_to_genes.hpp>
#include <factome/io.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

Path format(const std::string& file) { return published("data/formats/" + file); }

double observed_sum(const Matrix<double>& values) {
  long double sum = 0;
  for (const double value : values.reshaped()) sum += std::isnan(value) ? 0 : value;
  return static_cast<double>(sum);
}

Indices paired(const Indices& places) {
  Indices kept = all_indices(std::ssize(places));
  std::erase_if(kept, [&](Index place) { return places[place] < 0; });
  return kept;
}

}  // namespace

TEST_CASE("real matrices have their known shapes and sums", "[io][published]") {
  const auto [file, rows, columns, id, sample, sum, missing] =
      GENERATE(table<std::string, Index, Index, std::string, std::string, double, Index>({
          {"all_aml_train.gct.gz", 7129, 38, "AFFX-BioB-5_at", "ALL_19769_B-cell", 172776501, 0},
          {"test_p100.gct", 96, 96, "10011_DYRK_Y321_IYQY[+80]IQSR", "PM7-27493-001A01-3",
           -16065.167181, 1},
          {"GSE19161_series_matrix.txt.gz", 658, 61, "121_at", "GSM475065", 269210.401285, 0},
          {"GSE51280_series_matrix.txt.gz", 123, 24, "20", "GSM1241791", -12604.322824, 29},
          {"data_cna_log2.txt", 7, 778, "ACAP3", "TCGA-A1-A0SB-01", -741.251, 0},
          {"data_expression_median.txt", 6, 526, "CREB3L1", "TCGA-A1-A0SD-01", 808.535083, 0},
          {"data_cna_discrete.txt", 8, 788, "ACAP3", "TCGA-A1-A0SB-01", -1232, 0},
          {"data_CNA.txt", 463, 180, "MEF2B", "P-0004880-T02-IM5", 598, 11557},
          {"removed_data_RNA_Seq_expression_median.txt.gz", 1654, 118, "1-Mar", "TP_2061",
           37723537.137177, 0},
          {"broad_values_by_arm.txt", 46, 145, "1p", "C3L-00017", -49.754, 0},
          {"made_all_thresholded.by_genes.txt", 198, 90, "DIRAS3", "TCGA-OR-A5J1-01A-11D-A29H-01",
           2577, 0},
          {"US82800149_251976012154_S01.tcga_level3.txt", 17814, 1, "ELMO2",
           "TCGA-AO-A03L-01A-41R-A056-07", 160.739301, 4},
          {"Wilting.txt.gz", 4127, 5, "CTB-14E10", "AdCA10", 610.388428, 3148},
          {"made_write_table.txt", 50, 6, "IMAGE:322807", "BT474", -29.87, 21},
          {"made_write_table.tsv", 50, 6, "IMAGE:322807", "BT474", -29.87, 21},
          {"made_write_csv.csv", 50, 6, "IMAGE:322807", "BT474", -29.87, 21},
          {"made_write_csv2.csv", 50, 6, "IMAGE:322807", "BT474", -29.87, 21},
      }));
  const auto matrix = io::read_matrix(format(file));
  INFO(id);
  CHECK(matrix.values.rows() == rows);
  CHECK(matrix.values.cols() == columns);
  CHECK(matrix.features.front() == id);
  CHECK(matrix.samples.front() == sample);
  CHECK_THAT(observed_sum(matrix.values), near(sum, 1e-6));
  CHECK(matrix.values.array().isNaN().count() == missing);
}

TEST_CASE("real segments have their known sums", "[io][published]") {
  // Files that count from 0 have one base less between start and end once they are read.
  const auto [file, rows, samples, start, sum, span] =
      GENERATE(table<std::string, std::size_t, std::size_t, Index, double, Index>({
          {"acgh-log10.seg.gz", 10527, 36, 88986, 48.6724, 100311860438},
          {"chr_17_only.seg", 600, 73, 6888, 132.407122, 5713093182},
          {"TCGA.AB.3009.hg19.seg.txt", 818, 1, 61735, -98.1582, 3002352518},
          {"segmentationfile.txt.gz", 20521, 227, 328296, -5512.666551, 663564454520},
          {"warning.seg", 11, 1, 10400, 1.518132, 259037},
          {"blca_cnaseq.txt", 232, 116, 70362113, 11.218214, 8715630739},
          {"made_dnacopy.seg", 164, 2, 13850, 27.6458, 6215490349},
          {"made_gdc.seg.txt", 692, 1, 3218610, 13.1829, 2890287803},
          {"amplicon.cnr", 1433, 1, 160786624, -485.088317, 380163 - 1433},
          {"amplicon.cns", 88, 1, 160786624, -167.276102, 680595443 - 88},
          {"p2-9_2.call.cns", 313, 1, 464424, -110.048098, 2830658024 - 313},
      }));
  CHECK(io::holds_segments(io::RowReader(format(file), io::Shape::rectangular)));
  const auto segments = io::read_segments(format(file));
  CHECK(segments.rows.size() == rows);
  CHECK(segments.samples.size() == samples);
  CHECK(segments.rows.front().locus.start == start);
  double values = 0;
  Index bases = 0;
  for (const genome::Segment& segment : segments.rows) {
    values += segment.value;
    bases += segment.locus.end - segment.locus.start;
  }
  CHECK_THAT(values, near(sum, 1e-6));
  CHECK(bases == span);
}

TEST_CASE("the other real files have their known counts", "[io][published]") {
  for (const auto& [file, rows, span] :
       {std::tuple{"agilent.bed", 11, 3621}, {"baits-funky.bed", 63, 31480}}) {
    const auto intervals = io::read_bed(format(file));
    Index bases = 0;
    for (const genome::Locus& locus : intervals.loci) bases += locus.end - locus.start + 1;
    CHECK((std::ssize(intervals.ids) == rows && bases == span));
  }
  const auto called = io::read_matrix(format("made_cghcall.tsv")).values;
  CHECK((called.rows() == 385 && called.cols() == 25));
  CHECK_THAT(called.leftCols(5).sum(), near(429.1715, 1e-6));
  CHECK(called.middleCols(5, 5).sum() == 813);
  CHECK_REFUSED(io::read_matrix(format("GSE99709_series_matrix.txt.gz")), "supplementary files");
  const auto sets = io::read_gmt(format("mouse.reactome.gmt.gz"));
  std::size_t members = 0;
  for (const auto& set : sets) members += set.members.size();
  CHECK((sets.size() == 1457 && members == 63'523 && sets[0].members.size() == 64));
}

TEST_CASE("the colorectal tumours are placed, paired and checked", "[io][published]") {
  const Path folder = published("data/tcga-crc");
  const auto segments = io::read_segments(folder / "data_cna_hg19.seg.gz");
  const auto probes = io::read_annotation(folder / "probes.tsv");
  const auto expected = io::read_matrix(folder / "copy_number.tsv.gz");
  const Matrix<double> all =
      genome::segments_to_genes(segments, probes.loci, {.threads = 2}).values;
  CHECK_THAT(observed_sum(all), near(-4702.922810, 1e-5));
  CHECK(all.array().isNaN().count() == 211'592);
  const Matrix<double> ours =
      pick(all, all_indices(all.rows()),
           genome::pair_samples({segments.samples, "seg"}, {expected.samples, "matrix"}));
  CHECK((ours.array().isNaN() == expected.values.array().isNaN()).all());
  CHECK((ours - expected.values).cwiseAbs().maxCoeff<Eigen::PropagateNumbers>() <
        5.1e-7);  // Six decimals.

  auto expression = io::read_matrix(folder / "expression.tsv.gz");
  genome::to_log2(expression, genome::ExpressionScale::counts, "expression");
  CHECK(
      paired(genome::pair_samples({expression.samples, "rna"}, {segments.samples, "dna"})).size() ==
      83);
  Matrix<double> matched = pick(
      expression.values, genome::probes_of_genes(probes, genome::unannotated(expression.features)),
      genome::pair_samples({expression.samples, "rna"}, {expected.samples, "dna"}));
  const auto check = genome::check_pairing(ours, matched);
  Indices altered;
  const Eigen::ArrayXXd autosomal =
      pick_rows(ours, paired(genome::chromosome_labels(probes, genome::Include::autosomes)));
  for (Index sample = 0; sample < ours.cols(); ++sample) {
    if (10 * (autosomal.col(sample).abs() > 0.2).count() > autosomal.col(sample).isFinite().count())
      altered.push_back(sample);
  }
  REQUIRE(altered.size() == 61);
  for (const Index sample : altered) CHECK(check.samples[sample].best == sample);
  for (const auto& sample : check.samples)
    CHECK(
        (sample.verdict == genome::Pairing::confirmed || sample.verdict == genome::Pairing::flat));

  matched.col(altered[3]).swap(matched.col(altered[40]));
  const auto swapped = genome::check_pairing(ours, matched).samples;
  CHECK((swapped[altered[3]].verdict == genome::Pairing::swapped &&
         swapped[altered[3]].best == altered[40]));
  CHECK(swapped[altered[40]].verdict == genome::Pairing::swapped);
}

TEST_CASE("the adrenocortical tumours pair with no normal among them", "[io][published]") {
  const Path folder = published("data/tcga-acc");
  auto segments = io::read_segments(folder / "data_cna_hg19.seg.gz");
  const Names tumours =
      pick(segments.samples,
           paired(genome::pair_samples({io::read_matrix(folder / "expression.tsv").samples, "rna"},
                                       {segments.samples, "dna"})));
  CHECK(tumours.size() == 77);
  CHECK(std::none_of(tumours.begin(), tumours.end(), genome::is_tcga_normal));
  CHECK(std::count_if(segments.samples.begin(), segments.samples.end(), genome::is_tcga_normal) ==
        90);

  genome::centre(segments);
  const auto gistic = io::read_matrix(folder / "gistic_calls.tsv");
  const Matrix<double> all =
      genome::segments_to_genes(segments, io::read_annotation(folder / "genes.tsv").loci).values;
  const Eigen::ArrayXXd ours =
      pick(all, all_indices(all.rows()),
           genome::pair_samples({segments.samples, "seg"}, {gistic.samples, "calls"}));
  const auto agree = (ours > 0.1) == (gistic.values.array() > 0) &&
                     (ours < -0.1) == (gistic.values.array() < 0) && !ours.isNaN();
  CHECK_THAT(static_cast<double>(agree.count()) / 17'808, near(0.941, 0.001));
}
