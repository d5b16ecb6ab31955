// Columns of text as spreadsheets and scripts save them. The first lines show how the rest is written.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "raytrace/base/text.hpp"
#include "raytrace/formats/particles/readers.hpp"
#include "raytrace/formats/particles/rows.hpp"

namespace raytrace::particles {
namespace {

using Cells = std::vector<std::string_view>;

/// Enough to get past any title, and past a run of round numbers that show no decimal mark.
constexpr std::size_t sample_lines = 1000;

bool has_decimal_comma(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  return comma != std::string_view::npos && comma > 0 && comma + 1 < cell.size() &&
         Dialect{.decimal_comma = true}.number(cell);
}

bool is_number(std::string_view cell) { return Dialect{}.number(cell) || has_decimal_comma(cell); }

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
    if (lines.text.find('\0') != std::string_view::npos) {
      input.fail(1, "this is a binary or UTF-16 file; save it as plain text in UTF-8");
    }
    while (lines.count > 0) sample_.push_back(lines.pop());
    dialect_.separator = choose_separator(sample_);
    dialect_.short_rows = dialect_.separator != ' ';  // spreadsheets leave out empty cells at the end
    const auto last = std::find_if(sample_.rbegin(), sample_.rend(),
                                   [&](const Line& line) { return !dialect_.is_empty(line.text); });
    if (last != sample_.rend()) last_width_ = dialect_.split(last->text).size();
    find_header();
    find_rows();
    if (header_ && dialect_.separator != ' ' && !holds_numbers(0)) {
      dialect_.hash_labels = true;
      pass_header(*header_);
      find_rows();
    }
    choose_decimal_mark();
  }

  const Dialect& dialect() const { return dialect_; }
  const Line& first_row() const { return sample_[first_row_]; }

  Layout layout(const std::string& names) const {
    Layout layout;
    layout.line = header_ ? sample_[*header_].number : first_row().number;
    Cells titles = !names.empty() ? Dialect{}.split(names) : header_ ? titles_of(*header_) : Cells{};
    if (names.empty() && has_row_names(titles.size())) titles.insert(titles.begin(), "row");
    const std::size_t width = titles.empty() ? usual_width() : titles.size();
    if (width > max_columns) input_.fail(layout.line, fmt::format("there are over {} columns", max_columns));
    for (std::size_t i = 0; i < width; ++i) {
      const bool is_named = i < titles.size() && !Column(titles[i]).name.empty();
      Column column(is_named ? std::string(titles[i]) : fmt::format("column{}", i + 1));
      if (!is_axis(column.name) && !holds_numbers(i)) column.takes_words = true;
      layout.columns.push_back(std::move(column));
    }
    if (names.empty() && !layout.find({"x", "xu"})) name_axes(layout);
    return layout;
  }

 private:
  static bool is_axis(std::string_view name) { return name == "x" || name == "y" || name == "z"; }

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

  /// Titles have a number or two at most, and are mostly words.
  bool looks_like_row(const Line& line) const {
    if (dialect_.is_empty(line.text) || trim(line.text).find_first_of("%/") == 0) return false;
    const Cells cells = dialect_.split(line.text);
    const std::size_t numbers = count_numbers(cells);
    const bool is_usual_width = cells.size() == last_width_;
    return numbers >= 2 ? is_usual_width || 2 * numbers > cells.size()
                        : numbers == 1 && is_usual_width && cells.size() > 1;
  }

  /// The last line to name x and y before the rows. Failing that, a line of words just above them.
  void find_header() {
    for (; first_row_ < sample_.size() && !looks_like_row(sample_[first_row_]); ++first_row_) {
      if (names_axes(titles_of(first_row_)) && !is_prose(first_row_)) header_ = first_row_;
    }
    if (first_row_ == sample_.size()) {
      input_.fail(header_ ? sample_[*header_].number : 1, "found no rows of coordinates");
    }
    if (header_) return pass_header(*header_);
    std::size_t above = first_row_;
    while (above > 0 && dialect_.is_empty(sample_[above - 1].text)) --above;
    if (above > 0 && titles_of(above - 1).size() == dialect_.split(first_row().text).size())
      header_ = above - 1;
  }

  /// From there on every line must be a row.
  void pass_header(std::size_t header) {
    first_row_ = header + 1;
    while (dialect_.is_empty(sample_[first_row_].text) || gives_units(sample_[first_row_])) ++first_row_;
  }

  /// R's `write.table` starts each row with a name in quotes, and gives that column no title.
  bool has_row_names(std::size_t titles) const {
    return header_ && sample_[*header_].text.starts_with('"') && first_row().text.starts_with('"') &&
           dialect_.separator != ',' && usual_width() == titles + 1;
  }

  /// A remark such as "# x and y are in metres" has more words than the rows have values.
  bool is_prose(std::size_t index) const {
    return dialect_.separator == ' ' && titles_of(index).size() > last_width_ &&
           dialect_.is_empty(sample_[index].text);
  }

  bool gives_units(const Line& line) const {
    const Cells cells = dialect_.split(line.text);
    const auto is_unit = [](std::string_view cell) {
      return !is_missing(cell) && (cell.size() <= 3 || cell.starts_with('(') || cell.starts_with('['));
    };
    return count_numbers(cells) == 0 && std::ranges::count_if(cells, is_unit) >= 2;
  }

  std::size_t usual_width() const {
    std::map<std::size_t, std::size_t> rows_by_width;
    for (const Cells& row : rows_) ++rows_by_width[row.size()];
    const auto fewer = [](const auto& a, const auto& b) { return a.second < b.second; };
    return std::max_element(rows_by_width.rbegin(), rows_by_width.rend(), fewer)->first;
  }

  void find_rows() {
    rows_.clear();
    for (const Line& line : std::span(sample_).subspan(first_row_)) {
      if (!dialect_.is_empty(line.text)) rows_.push_back(dialect_.split(line.text));
    }
  }

  void choose_decimal_mark() {
    std::size_t points = 0;
    std::size_t commas = 0;
    bool could_be_thousands = dialect_.separator != ';';
    for (const Cells& row : rows_) {
      for (const auto cell : row) {
        if (cell.find('.') != std::string_view::npos && is_number(cell)) ++points;
        if (!has_decimal_comma(cell)) continue;
        ++commas;
        const std::size_t comma = cell.find(',');
        const std::size_t digit = cell.find_first_of("0123456789");
        if (cell.size() - comma != 4 || cell[digit] == '0' || comma - digit > 3) could_be_thousands = false;
      }
    }
    if (commas > points && could_be_thousands) {
      input_.fail(first_row(), {},
                  "the commas in these numbers may mark decimals or thousands; save the file with decimal "
                  "points and no thousands separators");
    }
    dialect_.decimal_comma = commas > points || (points == 0 && dialect_.separator == ';');
  }

  /// By majority, so that a stray word is reported and does not turn its column into labels.
  bool holds_numbers(std::size_t column) const {
    std::ptrdiff_t lead = 0;
    for (const Cells& row : rows_) {
      if (column < row.size() && !is_missing(row[column])) lead += is_number(row[column]) ? 2 : -1;
    }
    return lead > 0;
  }

  bool holds_bytes(std::size_t column) const {
    return std::ranges::all_of(rows_, [&](const Cells& row) {
      const double value = column < row.size() ? parse_number(row[column]).value_or(-1) : -1;
      return value >= 0 && value <= 255 && row[column].find('.') == std::string_view::npos;
    });
  }

  /// Whether the column numbers the rows, from 0 or 1. A few rows may do so by chance.
  bool counts_rows(std::size_t column) const {
    const auto number = [&](const Cells& row) {
      return column < row.size() ? parse_number(row[column]) : std::nullopt;
    };
    double next = number(rows_.front()) == 0 ? 0 : 1;
    return rows_.size() > 3 &&
           std::ranges::all_of(rows_, [&](const Cells& row) { return number(row) == next++; });
  }

  /// Without names, the first three columns of numbers are the position. Words before them are elements or
  /// types, and three bytes after them a colour, as scanners write it.
  void name_axes(Layout& layout) const {
    auto& columns = layout.columns;
    std::vector<std::size_t> numeric;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!columns[i].takes_words) numeric.push_back(i);
    }
    if (numeric.size() < 2 || (header_ && numeric.size() > 3)) {
      input_.fail(layout.line, fmt::format("cannot tell which columns ({}) are the position; name them x, y "
                                           "and z in a header, or with 'columns' in a scene",
                                           layout.list()));
    }
    if (numeric.size() > 3 && counts_rows(numeric.front())) {
      input_.fail(layout.line,
                  "the first column of numbers counts the rows, so it may be an id or x; name the columns in "
                  "a header such as \"id x y z\", or with 'columns'");
    }
    for (std::size_t axis = 0; axis < std::min<std::size_t>(numeric.size(), 3); ++axis) {
      columns[numeric[axis]].name = "xyz"[axis];
    }
    if (header_) return;
    if (numeric.front() > 0) columns[numeric.front() - 1].name = "element";
    // A PTS file has an intensity before the colour.
    const std::size_t red = numeric.size() == 7 ? 4 : 3;
    if (numeric.size() >= 6 && holds_bytes(numeric[red]) && holds_bytes(numeric[red + 1]) &&
        holds_bytes(numeric[red + 2])) {
      for (std::size_t i = 0; i < 3; ++i) columns[numeric[red + i]].name = "rgb"[i];
      layout.color_scale = 255;
    }
  }

  const Input& input_;
  std::vector<Line> sample_;
  Dialect dialect_{.comments = true};
  std::optional<std::size_t> header_;  ///< an index into `sample_`
  std::size_t first_row_ = 0;          ///< the same
  std::size_t last_width_ = 0;         ///< of the sample's last line, which is surely no title
  std::vector<Cells> rows_;
};

}  // namespace

bool read_table(Input& input, Collector* collector, const std::string& names) {
  if (collector == nullptr) return false;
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
