"""Setting a battle up: the scenario picker, the quick battle, and the choices that other screens share with them."""
