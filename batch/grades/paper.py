"""Hazard grades as Yu, Xian, Hu and Liu (2019) print them: PCA, K-means and entropy weights."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from batch.grades.entropy import Floats, entropy_weights
from batch.grades.indicators import indicators
from batch.outcome import TooLittleHistory
from detectors.hazard.scale import GRADES

COMPONENTS = 4
FEWEST_EVENTS = 20


@dataclass
class PaperGrades:
    graded: pl.DataFrame  # id, grade, score, y1 to y4; only the events with every indicator.
    weights: pl.DataFrame  # The paper's table V.
    components: pl.DataFrame  # Table III.
    left_out: list[str]  # Indicators that most of the events lack.

    def grades(self) -> pl.DataFrame:
        return self.graded.select("id", "grade", "score")

    @property
    def clusters(self) -> pl.DataFrame:
        """Tables IV and VI: each cluster's size, mean score and centre."""
        means = pl.col("score", r"^y\d$").mean().round(4)
        return self.graded.group_by("grade").agg(pl.len().alias("events"), means).sort("grade")


def grade_as_printed(events: pl.DataFrame) -> PaperGrades:
    table = indicators(events)
    left_out = [column.name for column in table if column.null_count() > table.height / 2]
    complete = table.drop(left_out).with_columns(events["id"]).drop_nulls()
    values = complete.drop("id")
    if values.n_unique() < FEWEST_EVENTS:
        raise TooLittleHistory(
            f"The paper's method needs {FEWEST_EVENTS} different events with no indicator missing, "
            f"and there are {values.n_unique()}. The default method grades any event."
        )
    matrix = values.to_numpy()
    projected, variances = _principal_components(matrix)
    weights = entropy_weights(matrix)
    # The paper's mean scores run from -2.7 to 1,767, so it weighs the values as they stand.
    scores = matrix @ weights
    graded = complete.select(
        "id",
        grade=_cluster_grades(projected, scores),
        score=scores.round(4),
        **{f"y{n}": column for n, column in enumerate(projected.T, 1)},
    )
    components = {
        "component": range(1, len(variances) + 1),
        "eigenvalue": variances.round(4),
        "share": (variances / variances.sum()).round(4),
    }
    weight_table = pl.DataFrame({"indicator": values.columns, "weight": weights.round(4)})
    return PaperGrades(graded, weight_table, pl.DataFrame(components), left_out)


def _principal_components(matrix: Floats) -> tuple[Floats, Floats]:
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    pca = PCA(svd_solver="covariance_eigh")
    return pca.fit_transform(scale(matrix))[:, :COMPONENTS], pca.explained_variance_


def _cluster_grades(projected: Floats, scores: Floats) -> pl.Series:
    """The cluster with the highest mean score is grade 1."""
    from sklearn.cluster import KMeans

    cluster = KMeans(len(GRADES), n_init=4, random_state=0).fit_predict(projected)
    mean_scores = np.bincount(cluster, scores) / np.bincount(cluster)
    return pl.Series(mean_scores).rank("ordinal", descending=True).gather(cluster).cast(pl.Int32)
