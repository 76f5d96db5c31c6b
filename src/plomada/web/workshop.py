from plomada.api.workshop import Workshop as Workshop
