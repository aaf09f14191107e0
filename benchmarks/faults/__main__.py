"""Print what each fault cost beside the target of nothing; exit 1 on a miss. Linux only."""

import argparse
import asyncio
import logging
import tempfile
from pathlib import Path

from benchmarks.faults import disturbances, strain
from benchmarks.faults.audit import faults_in
from benchmarks.faults.batch_kill import batch_alerts
from benchmarks.faults.trial import Trial
from benchmarks.invented import CITIES
from benchmarks.scorecard import Scorecard
from deploy.local_kafka import LocalKafka


async def run_all(kafka: LocalKafka, root: Path, kills: int, posts: int) -> None:
    def folder() -> Path:
        return Path(tempfile.mkdtemp(dir=root))

    card, attacks = Scorecard(), len(CITIES)
    calm = await disturbances.calm(Trial(folder(), None, attacks, kills))
    card.show("Incidents in the calm run", len(calm.incidents()), least=attacks, most=attacks)
    calm_batch = await batch_alerts(folder(), None, kill=False)
    card.show("Alerts of the calm batch run", len(calm_batch), least=1)

    for name, node in (("No broker", None), ("Kafka", kafka)):
        for disturb in disturbances.ON_BOTH + (disturbances.ON_KAFKA if node else []):
            trial = Trial(folder(), node, attacks, kills)
            found = await disturb(trial)
            title = f"{name}, {disturb.__name__.replace('_', ' ')}"
            repeats = len(found.alerts) - len({alert.id for alert in found.alerts})
            print(f"{title}: {found.records_in:,} records in; {repeats} alerts repeated by id")
            for fault, count in faults_in(
                found, calm, trial.poison, in_order=trial.in_order
            ).items():
                card.show(f"    {fault}", count, most=0)
        broker = node.address if node else None
        differing = calm_batch ^ await batch_alerts(folder(), broker, kill=True)
        card.show(f"{name}, killed batch worker: alerts that differ", len(differing), most=0)
        await strain.overload(card, name, folder(), broker, posts)
    strain.refusals(card, folder())
    card.finish()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--posts", type=int, default=10_000_000, help="for the overload run")
    options = parser.parse_args()
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # It reports each fault that we cause.
    with tempfile.TemporaryDirectory() as root, LocalKafka(Path(root, "kafka")) as kafka:
        asyncio.run(run_all(kafka, Path(root), options.kills, options.posts))


if __name__ == "__main__":
    main()
