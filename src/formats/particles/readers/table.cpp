// Columns of text as spreadsheets and scripts save them. The first lines show how the rest is written.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "formats/particles/lines/rows.hpp"
#include "formats/particles/lines/table_sample.hpp"
#include "readers.hpp"

namespace raytrace::particles {
namespace {

/// Enough to get past any title, and past a run of round numbers that show no decimal mark.
constexpr std::size_t sample_lines = 1000;

std::size_t count_numbers(const Cells& cells) { return std::ranges::count_if(cells, is_number); }

/// The separator that finds the most numbers in rows of one width.
char choose_separator(std::span<const Line> sample) {
  char best = ' ';
  std::size_t best_score = 0;
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    const Dialect dialect{.separator = separator, .comments = true};
    std::map<std::size_t, std::size_t> numbers_by_width;
    for (const Line& line : sample.last(std::min<std::size_t>(sample.size(), 50))) {
      const Cells cells = dialect.split(line.text);
      if (cells.size() < 2 || dialect.is_empty(line.text)) continue;
      const std::size_t score = numbers_by_width[cells.size()] += count_numbers(cells);
      if (score > best_score) std::tie(best, best_score) = std::pair(separator, score);
    }
  }
  return best;
}

/// The first lines of a file, and what they show.
class Sniffer {
 public:
  Sniffer(const Input& input, Lines lines) : input_(input) {
    while (lines.count > 0) sample_.push_back(lines.pop());
    dialect_.separator = choose_separator(sample_);
    dialect_.short_rows = dialect_.separator != ' ';  // spreadsheets leave out empty cells at the end
    const auto last = std::find_if(sample_.rbegin(), sample_.rend(),
                                   [&](const Line& line) { return !dialect_.is_empty(line.text); });
    if (last != sample_.rend()) last_row_ = dialect_.split(last->text);
    find_header();
    find_rows();
    if (header_ && dialect_.separator != ' ' && !rows_.holds_numbers(0)) {
      dialect_.hash_labels = true;
      pass_header(*header_);
      find_rows();
    }
    const auto decimal_comma = rows_.has_decimal_commas(dialect_.separator);
    if (!decimal_comma) {
      input_.fail(first_row(), {},
                  "the commas in these numbers may mark decimals or thousands; save the file with decimal "
                  "points and no thousands separators");
    }
    dialect_.decimal_comma = *decimal_comma;
  }

  const Dialect& dialect() const { return dialect_; }
  const Line& first_row() const { return sample_[first_row_]; }

  Layout layout(const std::string& names) const {
    Layout layout;
    layout.line = header_ ? sample_[*header_].number : first_row().number;
    Cells titles = !names.empty() ? Dialect{}.split(names) : header_ ? titles_of(*header_) : Cells{};
    if (names.empty() && has_row_names(titles.size())) titles.insert(titles.begin(), "row");
    const std::size_t width = titles.empty() ? rows_.usual_width() : titles.size();
    if (width > max_columns) input_.fail(layout.line, fmt::format("there are over {} columns", max_columns));
    // Beside the coordinate z, a capital Z is the chemists' atomic number.
    if (std::ranges::count(titles, "z") == 1)
      std::ranges::replace(titles, std::string_view("Z"), std::string_view("atomic_number"));
    for (std::size_t i = 0; i < width; ++i) {
      const bool is_named = i < titles.size() && !Column(titles[i]).name.empty();
      Column column(is_named ? std::string(titles[i]) : fmt::format("column{}", i + 1));
      if (!is_axis(column.name) && !rows_.holds_numbers(i)) column.takes_words = true;
      layout.columns.push_back(std::move(column));
    }
    if (names.empty() && !layout.find({"x", "xu"})) rows_.name_axes(layout, header_.has_value(), input_);
    return layout;
  }

 private:
  static bool names_axes(const Cells& titles) {
    const auto has = [&](std::string_view axis) {
      return std::ranges::any_of(titles, [&](auto title) { return Column(title).name == axis; });
    };
    return has("x") && has("y");
  }

  /// A header may be a comment, and typed with spaces above rows that have another separator.
  Cells titles_of(std::size_t index) const {
    std::string_view text = sample_[index].text;
    if (trim(text).find_first_of("#%/") == 0)
      text.remove_prefix(std::min(text.find_first_not_of("#%/ "), text.size()));
    const Cells titles = dialect_.split(text);
    return titles.size() == 1 ? Dialect{}.split(text) : titles;
  }

  /// Whether there are values, if only such as `nan`, where the last row has its first three numbers. Such a
  /// line is a row, whatever its width or separator, and so is read or refused but never passed over.
  bool has_position(const Cells& cells) const {
    std::size_t axes = 0;
    for (std::size_t i = 0; i < last_row_.size() && axes < 3; ++i) {
      if (!is_number(last_row_[i])) continue;
      if (i >= cells.size() || cells[i].empty() || !(is_number(cells[i]) || is_missing(cells[i])))
        return false;
      ++axes;
    }
    return axes >= 2;
  }

  /// Titles have a number or two at most, and are mostly words.
  bool looks_like_row(const Line& line) const {
    if (dialect_.is_empty(line.text) || trim(line.text).find_first_of("%/") == 0) return false;
    const Cells cells = dialect_.split(line.text);
    if (has_position(cells) ||
        has_position(Dialect{.separator = choose_separator({&line, 1})}.split(line.text)))
      return true;
    const std::size_t numbers = count_numbers(cells);
    const bool is_usual_width = cells.size() == last_row_.size();
    return numbers >= 2 ? is_usual_width || 2 * numbers > cells.size()
                        : numbers == 1 && is_usual_width && cells.size() > 1;
  }

  /// The last line to name x and y before the rows. Failing that, a line of words just above them.
  void find_header() {
    for (; first_row_ < sample_.size() && !looks_like_row(sample_[first_row_]); ++first_row_) {
      if (names_axes(titles_of(first_row_)) && !is_prose(first_row_)) header_ = first_row_;
    }
    if (first_row_ == sample_.size()) fail_without_rows();
    if (!header_) header_ = header_below_numbers();
    if (header_) return pass_header(*header_);
    std::size_t above = first_row_;
    while (above > 0 && dialect_.is_empty(sample_[above - 1].text)) --above;
    if (above > 0 && titles_of(above - 1).size() == dialect_.split(first_row().text).size())
      header_ = above - 1;
  }

  /// A title such as a date, a count or "Temperature,300,K" may look like a row until the header turns up.
  std::optional<std::size_t> header_below_numbers() const {
    constexpr std::size_t longest_title = 30;
    for (std::size_t i = first_row_ + 1; i < std::min(sample_.size(), first_row_ + longest_title); ++i) {
      const Cells titles = titles_of(i);
      if (dialect_.is_empty(sample_[i].text) || count_numbers(titles) > 0 || !names_axes(titles)) continue;
      for (const Line& line : std::span(sample_).subspan(first_row_, i - first_row_)) {
        if (!fits_under(titles, line)) continue;
        input_.fail(line, {},
                    fmt::format("this may be a title or a row, but the header comes only in line {}; "
                                "start a title with '#', or move the header to the top",
                                sample_[i].number));
      }
      return i;
    }
    return std::nullopt;
  }

  /// Whether the line has a number for each axis that the titles name.
  bool fits_under(const Cells& titles, const Line& line) const {
    const Cells cells = dialect_.split(line.text);
    for (std::size_t i = 0; i < titles.size(); ++i) {
      if (is_axis(Column(titles[i]).name) && (i >= cells.size() || !is_number(cells[i]))) return false;
    }
    return cells.size() <= titles.size() && !dialect_.is_empty(line.text);
  }

  /// From there on every line must be a row.
  void pass_header(std::size_t header) {
    for (first_row_ = header + 1; first_row_ < sample_.size(); ++first_row_) {
      if (!dialect_.is_empty(first_row().text) && !gives_units(first_row())) return;
    }
    fail_without_rows();
  }

  [[noreturn]] void fail_without_rows() const {
    input_.fail(header_ ? sample_[*header_].number : 1, "found no rows of coordinates");
  }

  /// R's `write.table` starts each row with a name in quotes, and gives that column no title.
  bool has_row_names(std::size_t titles) const {
    return header_ && sample_[*header_].text.starts_with('"') && first_row().text.starts_with('"') &&
           dialect_.separator != ',' && rows_.usual_width() == titles + 1;
  }

  /// A remark such as "# x and y are in metres" has more words than the rows have values.
  bool is_prose(std::size_t index) const {
    return dialect_.separator == ' ' && titles_of(index).size() > last_row_.size() &&
           dialect_.is_empty(sample_[index].text);
  }

  bool gives_units(const Line& line) const {
    const Cells cells = dialect_.split(line.text);
    const auto is_unit = [](std::string_view cell) {
      return !is_missing(cell) && (cell.size() <= 3 || cell.starts_with('(') || cell.starts_with('['));
    };
    return count_numbers(cells) == 0 && std::ranges::count_if(cells, is_unit) >= 2;
  }

  void find_rows() {
    rows_ = {};
    for (const Line& line : std::span(sample_).subspan(first_row_)) {
      if (!dialect_.is_empty(line.text)) rows_.add(dialect_.split(line.text));
    }
  }

  const Input& input_;
  std::vector<Line> sample_;
  Dialect dialect_{.comments = true};
  std::optional<std::size_t> header_;  ///< an index into `sample_`
  std::size_t first_row_ = 0;          ///< the same
  Cells last_row_;                     ///< the sample's last line, which is surely no title
  TableSample rows_;
};

}  // namespace

bool read_table(Input& input, Collector* collector, const std::string& names) {
  if (collector == nullptr) return false;
  input.require_text();
  const Input::Position start = input.position();
  const Lines lines = input.lines(sample_lines);
  const Sniffer sniffer(input, lines);
  Layout layout = sniffer.layout(names);
  // Too much room costs nothing, while too little costs a copy of everything.
  layout.expected_rows = 2 * lines.count * (input.size().value_or(0) / lines.text.size() + 1);
  collector->begin(std::move(layout), input);
  input.seek(start);
  input.skip_lines(sniffer.first_row().number - start.line);
  read_rows(input, Input::all_lines, sniffer.dialect(), collector);
  return false;
}

}  // namespace raytrace::particles
