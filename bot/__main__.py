"""Where `k8sbot` and `python -m bot` begin."""

import gc


def main() -> None:
    # Start-up makes many objects and no garbage. At the default threshold, collecting is a third of its time.
    gc.set_threshold(200_000)
    from bot import cli

    try:
        cli.main()
    finally:
        gc.freeze()  # Nor is there any need to collect on the way out.


if __name__ == "__main__":
    main()
