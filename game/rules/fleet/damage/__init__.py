"""What hits do. All but `casualties` is pure, so that odds and bots run the same code as the referee."""
